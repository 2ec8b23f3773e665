"""Replays conversations against a mock agent with each contender, and prints the medians as Markdown."""

from tests.benchmarks.comparing import compete, machine, medians, middle, parser_for, ratio, targets
from tests.benchmarks.contenders import CONTENDERS
from tests.benchmarks.measure import measure
from tests.benchmarks.workloads import WORKLOADS

COLUMNS = {
    "wall_s": ("Wall s", ".2f"),
    "start_up_s": ("of which start-up", ".2f"),
    "played_s": ("and after it", ".2f"),
    "peak_mb": ("Peak MB", ".0f"),
}
TIMES_AS_FAST = {"promptfoo": 6, "inspect": 6, "pydantic-evals": 1.5}


def replay(workload_name, arguments):
    """Prints the medians of the chosen contenders, and returns their runs."""
    runs = dict.fromkeys(arguments.contenders, arguments.runs)
    results = compete(CONTENDERS, runs, lambda contender: measure(contender, workload_name))
    print(f"{WORKLOADS[workload_name]}. Medians on {machine()}.\n\n{medians(CONTENDERS, results, COLUMNS)}\n")
    return results


def main():
    results = replay("replay", parser_for("replay", __doc__, CONTENDERS).parse_args())
    speeds = [
        (f"Time of {peer} over Runjury's", ratio(results, "wall_s", peer, "runjury"), "at least", times, "×")
        for peer, times in TIMES_AS_FAST.items()
    ]
    print(targets(*speeds, ("Runjury's peak memory", middle(results, "peak_mb", "runjury"), "under", 200, " MB")))


if __name__ == "__main__":
    main()
