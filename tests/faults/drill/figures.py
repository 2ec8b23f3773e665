"""The table that a drill prints."""

import json

from runjury_kit.bus import batches
from tests.faults.drill.ledger import CHECKS
from tests.faults.drill.load import BAD_RECORD


def sent_twice(drill):
    """Copies of turns that were sent to the aggregator, beyond the first: redeliveries that the faults caused."""
    records = drill.backlog.read("internal.graded")
    lines = (line for record in records if record != BAD_RECORD for line in batches.split(record)[1])
    turns = (json.loads(line)["data"]["turn"] for line in lines)
    copies = [(turn["id"], turn.get("revision")) for turn in turns]
    return len(copies) - len(set(copies))


def table(drill, audit, findings):
    ledger, statuses = drill.ledger, audit.statuses
    unanswered, refused = sum(not sent.acknowledged for sent in ledger.turns), len(drill.load.refused_turns)
    figures = {
        "Seconds of load, then to catch up": f"{drill.seconds_of_load:.0f}, {drill.seconds_to_settle:.0f}",
        "Faults": f"{len(drill.struck)}, of {len(set(drill.struck))} kinds",
        "Turns due": len(audit.due),
        "Turns acknowledged": ", ".join(f"{ledger.acknowledged(agent)} {agent}" for agent in CHECKS),
        "Guarded turns cut off, refused": f"{unanswered - refused}, {refused}",
        "Turns sent again": f"{ledger.resent} by clients, {sent_twice(drill)} between services",
        "Traces that got a late span": sum(sent.late_call for sent in ledger.turns),
        "Outcomes of live checks": ", ".join(f"{count} {status}" for status, count in statuses.most_common()),
        "Runs": len(ledger.runs),
        "Judge calls billed, answered": f"{audit.judge_calls}, {drill.judge_calls()}",
        "Alerts, mails": f"{len(ledger.alerts)}, {len(drill.mailbox.mails)}",
        "Bad events rejected": len(ledger.bad_events),
        "Bad records planted, dead letters": f"{len(ledger.planted)}, {len(drill.cluster.dead_letters())}",
        "The audit found": "; ".join(f"{subject}: {some[0]}" for subject, some in findings.items()) or "no difference",
    }
    return "\n".join(["", *(f"{name:<35}{value}" for name, value in figures.items()), ""])
