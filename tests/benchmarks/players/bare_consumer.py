"""The floor: consumes turns, applies the rules, and inserts the aggregator's rows, with nothing in between.

The file `stored` always has the number of turns that are committed.
"""

import hashlib
import json
import re
import sys
from datetime import datetime
from pathlib import Path

import asyncpg
import uvloop
from aiokafka import AIOKafkaConsumer

plan = json.loads(Path(sys.argv[1]).read_text())
checks = plan["checks"]
pattern = re.compile(checks["no_pattern"]["pattern"])

INSERT_TURN = """
    INSERT INTO aggregator_turns
    (organization, id, time, happened_at, origin, agent, agent_version, key, traffic, pending, size, thread, content)
    VALUES ('default', $1, $2, $2, 'published', $3, 1, 'ingest', true, false, $4, $1, $5) ON CONFLICT DO NOTHING"""
INSERT_OUTCOME = """
    INSERT INTO aggregator_outcomes
    (organization, turn_id, time, happened_at, origin, agent, thread, id, name, status, content)
    VALUES ('default', $1, $2, $2, 'published', $3, $1, $4, $5, $6, $7) ON CONFLICT DO NOTHING"""


def derived_id(prefix, *parts):
    return f"{prefix}-{hashlib.sha256(repr(parts).encode()).hexdigest()[:32]}"


def rows_of(event):
    data, turn_id = event["data"], derived_id("TRN", event["source"], event["id"])
    folded, content = data["answer"].casefold(), json.dumps({"id": turn_id, "time": event["time"], **data})
    held = {
        "contains": checks["contains"]["expected"].casefold() in folded,
        "not_contains": checks["not_contains"]["expected"].casefold() not in folded,
        "no_pattern": not pattern.search(data["answer"]),
        "response_time": data["duration_ms"] <= checks["response_time"]["max_ms"],
    }
    shared, outcomes = (turn_id, datetime.fromisoformat(event["time"]), data["agent"]), []
    for position, (kind, passed) in enumerate(held.items()):
        outcome = {"id": derived_id("OUT", turn_id, position), "name": kind, "kind": kind, "position": position}
        outcome |= {"status": "passed" if passed else "failed", "mode": "observe", "where": "output"}
        outcomes.append((*shared, outcome["id"], kind, outcome["status"], json.dumps(outcome)))
    return (*shared, len(content), content), outcomes


async def main():
    database, stored = await asyncpg.connect(plan["database_url"]), 0
    group = {"group_id": "bare", "enable_auto_commit": False, "auto_offset_reset": "earliest"}
    async with AIOKafkaConsumer(plan["topic"], bootstrap_servers=plan["bootstrap"], **group) as consumer:
        while True:
            fetched = await consumer.getmany(timeout_ms=1000, max_records=500)
            if rows := [rows_of(json.loads(record.value)) for records in fetched.values() for record in records]:
                async with database.transaction():
                    await database.executemany(INSERT_TURN, [turn for turn, _ in rows])
                    await database.executemany(INSERT_OUTCOME, [row for _, outcomes in rows for row in outcomes])
                await consumer.commit()
                stored += len(rows)
                Path("stored").write_text(str(stored))


uvloop.run(main())
