"""The table that a drill prints."""

from collections import Counter

from tests.faults.drill.ledger import CHECKS


def sent_twice(drill):
    """Records on the internal topic of turns beyond one for each turn: redeliveries that the faults really caused."""
    [(stored,)] = drill.cluster.sql(f"SELECT count(*) FROM {drill.cluster.table('aggregator', 'turns')}")
    return drill.backlog.records("internal.turns") - len(drill.ledger.planted) - stored


def table(drill, audit, findings):
    ledger, statuses = drill.ledger, Counter(status for *_, status in audit.outcomes)
    unanswered, refused = sum(not sent.acknowledged for sent in ledger.turns), len(drill.load.refused_turns)
    figures = {
        "Seconds of load, then to catch up": f"{drill.seconds_of_load:.0f}, {drill.seconds_to_settle:.0f}",
        "Turns acknowledged": ", ".join(f"{ledger.acknowledged(agent)} {agent}" for agent in CHECKS),
        "Guarded turns cut off, refused": f"{unanswered - refused}, {refused}",
        "Turns sent again": f"{ledger.resent} by clients, {sent_twice(drill)} between services",
        "Outcomes of live checks": ", ".join(f"{count} {status}" for status, count in statuses.most_common()),
        "Runs": len(ledger.runs),
        "Judge calls billed, answered": f"{audit.judge_calls}, {drill.judge_calls()}",
        "Alerts, mails": f"{len(ledger.alerts)}, {len(drill.mailbox.mails)}",
        "Bad events rejected": len(ledger.bad_events),
        "Bad records planted, dead letters": f"{len(ledger.planted)}, {len(drill.cluster.dead_letters())}",
        "The audit found": "; ".join(f"{subject}: {some[0]}" for subject, some in findings.items()) or "no difference",
    }
    faults = [f"{name:<22}{seconds:>4.0f} s  {seen}" for name, seconds, seen in drill.struck]
    return "\n".join(["", *faults, "", *(f"{name:<35}{value}" for name, value in figures.items()), ""])
