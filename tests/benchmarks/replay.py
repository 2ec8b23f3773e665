"""Replays conversations against a mock agent with each contender, and prints the medians as Markdown."""

import argparse
import os
import platform
import sys
from statistics import median

from deploy.local.programs import UnavailableError
from tests.benchmarks.contenders import CONTENDERS
from tests.benchmarks.isolation import leave_the_network
from tests.benchmarks.measure import InvalidRunError, measure
from tests.benchmarks.workloads import WORKLOADS


def table(results):
    """Ratios are to Runjury's time, or without it to the first contender's."""
    base = "runjury" if "runjury" in results else next(iter(results))
    base_s = median(run.wall_s for run in results[base])
    lines = [
        f"| | Wall s | Range s | of which start-up | Peak MB | Stores results | Time over {CONTENDERS[base].title} |",
        "|---|---|---|---|---|---|---|",
    ]
    for name, runs in results.items():
        walls, start_ups, peaks = zip(*runs, strict=True)
        cells = [
            CONTENDERS[name].title,
            f"{median(walls):.2f}",
            f"{min(walls):.2f}–{max(walls):.2f}",
            f"{median(start_ups):.2f}",
            f"{median(peaks):.0f}",
            "yes" if CONTENDERS[name].stores_results else "no",
            f"{median(walls) / base_s:.2f}×",
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.replay", description=__doc__)
    parser.add_argument("--contenders", nargs="+", choices=CONTENDERS, default=list(CONTENDERS))
    parser.add_argument("--workload", choices=WORKLOADS, default="replay")
    parser.add_argument("--runs", type=int, default=3, help="runs of each contender (default: 3)")
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    return arguments


def main():
    arguments = parse_arguments()
    results = {name: [] for name in arguments.contenders}
    try:
        for name in results:
            CONTENDERS[name].install()
        leave_the_network()
        # Contenders take turns, so that a busy spell of the machine does not fall on one alone.
        for _ in range(arguments.runs):
            for name, runs in results.items():
                runs.append(measure(CONTENDERS[name], arguments.workload))
                print(f"{name}: {runs[-1].wall_s:.2f} s", file=sys.stderr)
    except (UnavailableError, InvalidRunError) as error:
        sys.exit(f"{name}: {error}")
    machine = f"{len(os.sched_getaffinity(0))} {platform.machine()} cores, Python {platform.python_version()}"
    print(f"{WORKLOADS[arguments.workload]}. Medians of {arguments.runs} on {machine}.\n\n{table(results)}")


if __name__ == "__main__":
    main()
