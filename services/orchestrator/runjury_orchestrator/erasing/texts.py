"""Blanks stored text. Whoever calls these holds the lock on the run's row."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, bindparam, delete, select, update

from runjury_contracts.runs.runs import Gone
from runjury_orchestrator.domain.blanking import blank_step, blank_utterance
from runjury_orchestrator.domain.scripts import Script
from runjury_orchestrator.tables import answers, scenarios, sources, steps, utterances

Among = Callable[[Table], ColumnElement[bool]]
"""Picks some of a run's conversations from any table that has `run_id`, `scenario` and `repeat`."""


def blank_conversations(connection: Connection, among: Among, gone: Gone) -> None:
    rest = {"user_id": None, "evidence": None, "gone": gone}
    _rewrite(connection, steps, among(steps) & steps.c.gone.is_(None), lambda step: blank_step(step, gone), rest)
    _rewrite(connection, utterances, among(utterances), lambda said: blank_utterance(said, gone), {"user_id": None})
    for table in (answers, sources):
        connection.execute(delete(table).where(among(table)))


def change_scripts(
    connection: Connection, run_id: str, positions: Sequence[int], change: Callable[[Script], Script]
) -> None:
    _rewrite(connection, scenarios, (scenarios.c.run_id == run_id) & scenarios.c.position.in_(positions), change, {})


def _rewrite(
    connection: Connection,
    table: Table,
    condition: ColumnElement[bool],
    change: Callable[[Any], Any],
    rest: Mapping[str, object],
) -> None:
    keys = {f"at_{column.name}": column for column in table.primary_key}
    rows = [
        {**dict(zip(keys, key, strict=True)), **rest, "content": changed}
        for content, *key in connection.execute(select(table.c.content, *keys.values()).where(condition))
        if (changed := change(content)) is not content
    ]
    if rows:
        connection.execute(update(table).where(*(column == bindparam(name) for name, column in keys.items())), rows)
