"""Fills a deployment through its API, times every page of its console, and prints the times as Markdown."""

import json
import sys
from contextlib import nullcontext
from pathlib import Path

from tests.benchmarks.comparing import compete, machine, markdown, parser_for, require
from tests.benchmarks.console.addresses import DOWNLOADS
from tests.benchmarks.console.filling import Filled, fill
from tests.benchmarks.console.timing import time_pages
from tests.benchmarks.meter import fetch_servers, servers
from tests.benchmarks.processes import scratch
from tests.support.deployments import Embedded, WithConsole

LIMIT_MS = 300


class OnSqlite:
    title = "Embedded, on SQLite"
    is_own = True

    def install(self):
        pass

    def measure(self, sizes):
        with nullcontext(sizes.keep) if sizes.keep else scratch() as folder:
            folder.mkdir(parents=True, exist_ok=True)
            record = folder / "filled.json"
            if not record.exists():
                require(f"{folder} was not filled to the end, and holds", list(folder.iterdir()), [])
            with Embedded(folder.resolve(), forked=False) as deployment:
                if not record.exists():
                    record.write_text(json.dumps(fill(deployment, sizes.turns, sizes.cases)._asdict()))
                filled = Filled(**json.loads(record.read_text()))
                require("Turns and cases in the folder", (filled.turns, filled.cases), (sizes.turns, sizes.cases))
                return time_pages(deployment, filled, sizes.runs)


class Services:
    title = "The services, on Kafka and PostgreSQL"
    is_own = True

    def install(self):
        fetch_servers()

    def measure(self, sizes):
        with (
            servers() as (kafka, postgres, folder),
            WithConsole(folder, postgres.url, kafka.bootstrap, forked=False) as deployment,
        ):
            return time_pages(deployment, fill(deployment, sizes.turns, sizes.cases), sizes.runs)


def report(timed):
    """Each address, then the slowest of each group."""
    headings, figures = ["Median ms", "Worst ms", "First ms"], ("median_ms", "worst_ms", "first_ms")

    def slowest(some):
        return [f"{max(getattr(one, figure) for one in some):,.0f}" for figure in figures]

    groups = {one.group: [other for other in timed if other.group == one.group] for one in timed}
    pages = [one for one in timed if one.group != DOWNLOADS]
    over = [sum(getattr(one, figure) >= LIMIT_MS for one in pages) for figure in figures]
    return "\n\n".join(
        [
            markdown(["Address", *headings], [[f"`{one.address}`", *slowest([one])] for one in timed]),
            markdown(
                ["Slowest of", "Addresses", *headings],
                [[group, str(len(some)), *slowest(some)] for group, some in groups.items()],
            ),
            f"Of {len(pages)} pages, {over[0]} took {LIMIT_MS} ms or more at the median, {over[1]} at worst, "
            f"and {over[2]} at first.",
        ]
    )


def main():
    contenders = {"embedded": OnSqlite(), "services": Services()}
    parser = parser_for(
        "console",
        __doc__,
        contenders,
        runs=(5, "requests for each address after its first"),
        turns=(100_000, "published turns, at least 1,000"),
        cases=(10_000, "cases in the evaluation that is run four times, at least 100"),
    )
    parser.add_argument("--keep", type=Path, help="a folder for the embedded data, which is filled only once")
    sizes = parser.parse_args()
    if sizes.turns < 1000 or sizes.cases < 100:
        parser.error("fewer than 1,000 turns or 100 cases leave some pages with nothing to show")
    results = compete(contenders, dict.fromkeys(sizes.contenders, 1), lambda contender: contender.measure(sizes))
    print(f"{sizes.turns:,} turns and four runs of {sizes.cases:,} cases, on {machine()}.")
    for name, [timed] in results.items():
        print(f"\n## {contenders[name].title}\n\n{report(timed)}")
    if any(one.median_ms >= LIMIT_MS and one.group != DOWNLOADS for [timed] in results.values() for one in timed):
        sys.exit(f"A page's median is not under {LIMIT_MS} ms.")


if __name__ == "__main__":
    main()
