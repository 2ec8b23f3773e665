"""Calls a mock agent through each guard, with a pattern blocked on input and output, and prints the medians."""

from tests.benchmarks.comparing import compete, machine, medians, parser_for, ratios
from tests.benchmarks.guard import library
from tests.benchmarks.guard.contenders import CONTENDERS, measure

COLUMNS = {
    "p50_ms": ("Added p50 ms", ".2f"),
    "p99_ms": ("Added p99 ms", ".2f"),
    "first_token_ms": ("First token ms", ".1f"),
    "leaked": ("Characters of a split match sent", ".0f"),
    "replies_per_s": ("Replies/s", ",.0f"),
    "counted_per_s": ("Turns/s until counted", ",.0f"),
}

sizes = parser_for(
    "guard",
    __doc__,
    CONTENDERS,
    requests=(1000, "calls made one at a time, for the added time"),
    streams=(3, "streamed calls, of 1.5 s each"),
    flood=(2000, "calls made concurrently, for the throughput"),
    concurrency=(32, "how many of those are made at once"),
).parse_args()
results = compete(CONTENDERS, dict.fromkeys(sizes.contenders, sizes.runs), lambda guard: measure(guard, sizes))
for runs in results.values():
    # A median would hide a leak in one run of three.
    worst = max(run["leaked"] for run in runs)
    for run in runs:
        run["leaked"] = worst
print(f"{sizes.requests:,} calls in turn and {sizes.flood:,} at concurrency {sizes.concurrency}, on {machine()}.\n")
print(medians(CONTENDERS, results, COLUMNS), end="\n\n")
print(f"- The check library alone, 16 blocking checks on 1 kB: {library.microseconds(sizes.runs):.0f} µs")
print(
    ratios(
        results,
        ("Runjury's added p50 over Guardrails AI's", "p50_ms", "runjury", "guardrails"),
        ("The same, around a bare HTTP call", "p50_ms", "runjury", "guardrails-bare"),
        ("Runjury's first token over Guardrails AI's", "first_token_ms", "runjury", "guardrails"),
        ("Runjury's replies/s over the bare proxy's", "replies_per_s", "runjury", "floor"),
    )
)
