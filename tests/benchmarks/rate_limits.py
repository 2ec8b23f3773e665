"""How close `runjury run`, with default settings, comes to the least time that a provider's rate limit allows.

python -m tests.benchmarks.rate_limits [--cases 300] [--calls 10] [--seconds 1] [--only WORDS]
"""

import argparse
import asyncio
import json
import subprocess
import tempfile
import time
from pathlib import Path

from tests.benchmarks.comparing import require
from tests.support.api import suite
from tests.support.limiters import LIMITERS, behind
from tests.support.mock_server import MockServer
from tests.support.processes import RUNJURY

ANSWER_SECONDS = 0.05


def measure(limiter, cases, retry_after):
    """The seconds of the whole command, those from its first call to its last answer, and the refused calls."""
    taken = []

    async def answer(received):
        taken.append(time.monotonic())
        await asyncio.sleep(ANSWER_SECONDS)
        return "Hello."

    with (
        tempfile.TemporaryDirectory() as folder,
        MockServer(behind(limiter, answer, retry_after=retry_after)) as server,
    ):
        rows = [{"question": f"Case {number}", "expected": "Hello"} for number in range(cases)]
        test_set = {"cases": rows, "methods": [{"kind": "contains"}]}
        Path(folder, "suite.json").write_text(json.dumps(suite("limited", server.url, test_set=test_set)))
        began = time.monotonic()
        ended = subprocess.run([RUNJURY, "run", "suite.json"], cwd=folder, capture_output=True, text=True, check=False)
        whole = time.monotonic() - began
    require(f"The exit code, after {ended.stderr}", ended.returncode, 0)
    require("Answered calls", len(taken), cases)
    return whole, taken[-1] - taken[0] + ANSWER_SECONDS, len(server.received) - cases


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--calls", type=int, default=10, help="How many the provider allows in --seconds")
    parser.add_argument("--seconds", type=float, default=1)
    parser.add_argument("--only", default="", help="Only the limiters with this in their name")
    options = parser.parse_args()
    print("| Limiter | Retry-After | Least, s | Calls, s | Ratio | Command, s | Ratio | Refused |")
    print("|---|---|---|---|---|---|---|---|")
    for name, make in LIMITERS.items():
        for retry_after in (False, True) if options.only in name else ():
            limiter = make(options.calls, options.seconds)
            least = limiter.least_time(options.cases) + ANSWER_SECONDS
            whole, calling, refused = measure(limiter, options.cases, retry_after)
            times = f"{least:.1f} | {calling:.1f} | {calling / least:.2f} | {whole:.1f} | {whole / least:.2f}"
            print(f"| {name} | {'yes' if retry_after else 'no'} | {times} | {refused} |", flush=True)


if __name__ == "__main__":
    main()
