"""What the tables of every service hold of one organization."""

import re

from zstandard import decompress

from tests.support.access.samples import CANARY
from tests.support.api import eventually
from tests.support.deployments import Embedded
from tests.support.lag import caught_up

ID = re.compile(r"[A-Z]{3}-[0-9a-f]{30,}")
_WAITING = "waiting"
_NO_BYTES = "CAST(NULL AS bytea)"
_UNDER_WAY = re.compile(r"_(outbox|jobs|traces|analyses_due|relayed_turns)$")
_DUE = " AND due_at IS NOT NULL"
_UNFINISHED = {"jobs": " AND finished_at IS NULL", "traces": _DUE, "turns": _DUE}
_CATCHING_UP = re.compile(r"usage|billed|allowance|audit|tombstones")
"""Events fill these at a pace of their own. A refused call's audit entry would be found by the test of the log."""


class Stored:
    def __init__(self, deployment, organization):
        self._deployment, self._organization = deployment, organization
        if isinstance(deployment, Embedded):
            columns = "SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type = 'table'"
        else:
            columns = """SELECT table_schema || '.' || table_name, column_name FROM information_schema.columns
                         WHERE table_schema NOT IN ('pg_catalog', 'information_schema') ORDER BY ordinal_position"""
        self._tables = {}
        for table, column in deployment.sql(columns):
            if not table.endswith("alembic_version") and "_word_index" not in table:
                self._tables.setdefault(table, []).append(column)

    def rows(self):
        """As (table, text), taken at rest: no event or job of the organization waits, and Kafka's are handled.

        Usage reaches an outbox a moment after the call, unannounced, so rest is judged from the snapshot itself.
        """

        def at_rest():
            rows = self._snapshot()
            if any(table == _WAITING for table, _ in rows):
                return None
            # Embedded, an event stays in its outbox until it is handled.
            if isinstance(self._deployment, Embedded) or (caught_up(self._deployment) and self._snapshot() == rows):
                return [rows]
            return None

        return eventually(at_rest)[0]

    def marks(self):
        """Every id and canary."""
        return marks_in(str(self.rows()))

    def _snapshot(self):
        """One query, so that a row on its way between two tables cannot slip past."""
        ours, selects = f"WHERE organization = '{self._organization}'", []
        for table, columns in self._tables.items():
            if not _CATCHING_UP.search(table):
                packed = "content" if table.endswith("stored_turns") else _NO_BYTES
                sealed = "content" if table.endswith("ingest_spans") else None
                cells = (
                    f"""coalesce(CAST("{name}" AS TEXT), '')""" for name in columns if name not in (packed, sealed)
                )
                text = " || ' ' || ".join(cells)
                selects.append(f"SELECT '{table}', {text}, {packed} FROM {table} {ours}")
            if _UNDER_WAY.search(table):
                unfinished = _UNFINISHED.get(table.rpartition("_")[2], "")
                selects.append(f"SELECT '{_WAITING}', '{table}', {_NO_BYTES} FROM {table} {ours}{unfinished}")
        rows = self._deployment.sql(" UNION ALL ".join(selects))
        return {(table, f"{text} {decompress(packed).decode()}" if packed else text) for table, text, packed in rows}


def marks_in(text):
    return {*ID.findall(text), *CANARY.findall(text)}
