"""Seeded rollouts, on which the verdict is asked after every 50 turns.

`python -m tests.services.aggregator.rollouts.simulation` prints the table of docs/reference/rollouts.md.
"""

import sys
from dataclasses import dataclass

import numpy as np

from runjury_aggregator.rollouts.domain import ComparedTurns, Tally, measures, verdict_of

ASKED_EVERY = 50
MARGIN = 0.02


@dataclass(frozen=True)
class Workload:
    share: float = 0.5
    checks: int = 1
    """Only the first differs between the sides."""
    thread_turns: float = 1
    """On average. Threads overlap in time."""
    likeness: float = 0
    """The correlation between two outcomes of one thread, or of one user if there are `users`."""
    users: int = 0
    """A few of them have most threads, and those fail most."""
    sticky: str = "thread"
    """`thread`, `user` or `turn`."""
    drifts: bool = False
    """Half-way, the share rises to a half, and both sides begin to fail four times as often."""


WORKLOADS = {
    "Half of the traffic": Workload(),
    "Half, with 10 checks": Workload(checks=10),
    "Half, in threads of 5": Workload(thread_turns=5),
    "Half, in threads of 5 that tend to fail together": Workload(thread_turns=5, likeness=0.5),
    "A tenth": Workload(share=0.1),
    "A tenth, with 10 checks": Workload(share=0.1, checks=10),
    "A tenth, in threads of 5 that tend to fail together": Workload(share=0.1, thread_turns=5, likeness=0.5),
    "A tenth of 300 users who come back": Workload(share=0.1, thread_turns=3, likeness=0.3, users=300, sticky="user"),
    "A tenth of those users' turns, not sticky": Workload(0.1, thread_turns=3, likeness=0.3, users=300, sticky="turn"),
    "A tenth and then half, as both sides get worse": Workload(share=0.1, drifts=True),
    "A tenth and then half of 1,000 users, likewise": Workload(share=0.1, users=1000, sticky="user", drifts=True),
}


def turns_of(workload, pass_rate, count, random):
    """Arrays for each turn: its unit, its side, and whether it failed each check. The stable side passes 95%."""
    lengths = random.geometric(1 / workload.thread_turns, count)
    threads = np.repeat(np.arange(count), lengths)
    threads = threads[np.argsort(threads + random.exponential(20, len(threads)))][:count]
    owners = threads
    if workload.users:
        activity = 1 / np.arange(1, workload.users + 1)
        owners = random.choice(workload.users, count, p=activity / activity.sum())[threads]
    is_late = workload.drifts & (np.arange(count) >= count / 2)
    draws = random.random(count)[{"thread": threads, "user": owners, "turn": np.arange(count)}[workload.sticky]]
    is_candidate = draws < np.where(is_late, 0.5, workload.share)
    failed = []
    for check in range(workload.checks):
        rates = [_rates(workload, 1 - rate, count, random) for rate in (0.95, 0.95 if check else pass_rate)]
        if check or pass_rate == 0.95:
            rates[1] = rates[0]
        failed.append(
            random.random(count) < np.where(is_candidate, rates[1][owners], rates[0][owners]) * (1 + 3 * is_late)
        )
    _, firsts, owner_of = np.unique(owners, return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[owner_of], is_candidate, failed


def _rates(workload, mean, count, random):
    """The failure rate of each thread or user."""
    if not workload.likeness:
        return np.full(count, mean)
    size = 1 / workload.likeness - 1
    rates = random.beta(mean * size, (1 - mean) * size, workload.users or count)
    return -np.sort(-rates) if workload.users else rates


def verdicts(workload, pass_rate, count, seed):
    """Each look's number of turns, and its verdict."""
    units, is_candidate, failed = turns_of(workload, pass_rate, count, np.random.default_rng(seed))
    for seen in range(ASKED_EVERY, count + 1, ASKED_EVERY):
        checks = {str(name): Tally.of_failures(one[:seen]) for name, one in enumerate(failed)}
        never = np.zeros(seen, bool)
        turns = ComparedTurns(units[:seen], is_candidate[:seen], never, never, checks)
        yield seen, verdict_of(measures(turns, dict.fromkeys(checks), MARGIN), MARGIN)[0]


def endings(workload, pass_rate, count, rollouts):
    """For each rollout: after how many turns it ended, and how."""
    looks = (verdicts(workload, pass_rate, count, seed) for seed in range(rollouts))
    return [next((look for look in one if look[1] != "wait"), (count, "wait")) for one in looks]


def share_of(ended, verdict, within=float("inf")):
    return sum(how == verdict and turns <= within for turns, how in ended) / len(ended)


def _row(name, workload, rollouts):
    equal = endings(workload, 0.95, 3000, rollouts)
    worse = endings(workload, 0.85, 3000, rollouts)
    figures = [share_of(equal, "roll_back"), share_of(equal, "promote")]
    figures += [share_of(worse, "roll_back", 1000), share_of(worse, "roll_back"), share_of(worse, "promote")]
    return f"| {name} | {' | '.join(f'{one:.0%}' for one in figures)} |"


if __name__ == "__main__":
    for title, one in WORKLOADS.items():
        sys.stdout.write(_row(title, one, int(sys.argv[1]) if sys.argv[1:] else 100) + "\n")
