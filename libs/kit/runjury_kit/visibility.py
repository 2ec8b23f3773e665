"""Which of an organization's runs, backtests and analyses exist for a caller."""

from sqlalchemy import ColumnElement, Table, false

from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.runs import RECORDED


def visible_to(caller: Caller, table: Table, run_key: ColumnElement[str] | None = None) -> list[ColumnElement[bool]]:
    """For a table with `draft` and `agent`. Another service sees every row.

    Recorded conversations are of no agent, so a key with a list of agents sees those whose `run_key` is itself.
    """
    row = table.c
    conditions = [row.organization == caller.organization]
    if caller.actor and not caller.sees_drafts:
        conditions.append(~row.draft)
    if caller.agents is not None:
        own = false() if run_key is None else (row.agent == RECORDED) & (run_key == caller.key)
        conditions.append(row.agent.in_(caller.agents) | own)
    if caller.own_runs_only:
        conditions.append(false() if run_key is None else run_key == caller.key)
    return conditions
