"""A backtest's examples. A reason may quote its turn, so each is a row that is erased, and expires, with that."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, select

from runjury_contracts.live.backtests import CheckResult, Example
from runjury_contracts.turns.erasures import marks_of
from runjury_kit.database.statements import insert_new
from runjury_kit.tombstones import Tombstones
from runjury_orchestrator.backtests.tally import Quoted
from runjury_orchestrator.tables import examples, schema


def unerased(connection: Connection, organization: str, quoted: Sequence[Quoted]) -> list[Quoted]:
    return Tombstones(schema).surviving(
        connection, quoted, lambda one: (organization, marks_of(one.thread, one.user_id), one.happened_at)
    )


def add(connection: Connection, organization: str, backtest_id: str, quoted: Sequence[Quoted]) -> None:
    insert_new(
        connection, examples, [{**vars(q), "organization": organization, "backtest_id": backtest_id} for q in quoted]
    )


def added_to(connection: Connection, backtest_id: str, checks: Sequence[CheckResult]) -> list[CheckResult]:
    query = select(examples).filter_by(backtest_id=backtest_id).order_by(examples.c.time.desc(), examples.c.turn.desc())
    found: list[list[Example]] = [[] for _ in checks]
    for row in connection.execute(query):
        found[row.check_number].append(Example.model_validate(dict(row._mapping)))
    return [check.model_copy(update={"examples": some}) for check, some in zip(checks, found, strict=True)]


def erase(connection: Connection, backtest_id: str) -> None:
    connection.execute(delete(examples).filter_by(backtest_id=backtest_id))
