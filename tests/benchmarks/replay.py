"""Replays conversations against a mock agent with each contender, and prints the medians as Markdown."""

from statistics import median

from tests.benchmarks.comparing import compete, machine, markdown, parser_for
from tests.benchmarks.contenders import CONTENDERS
from tests.benchmarks.measure import measure
from tests.benchmarks.workloads import WORKLOADS


def table(results):
    """Ratios are to Runjury's time, or without it to the first contender's."""
    base = "runjury" if "runjury" in results else next(iter(results))
    base_s = median(run.wall_s for run in results[base])
    headings = ["", "Wall s", "Range s", "of which start-up", "Peak MB", "Stores results"]
    rows = []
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
        rows.append(cells)
    return markdown([*headings, f"Time over {CONTENDERS[base].title}"], rows)


def main():
    parser = parser_for("replay", __doc__, CONTENDERS)
    parser.add_argument("--workload", choices=WORKLOADS, default="replay")
    arguments = parser.parse_args()
    runs = dict.fromkeys(arguments.contenders, arguments.runs)
    results = compete(CONTENDERS, runs, lambda contender: measure(contender, arguments.workload))
    print(f"{WORKLOADS[arguments.workload]}. Medians of {arguments.runs} on {machine()}.\n\n{table(results)}")


if __name__ == "__main__":
    main()
