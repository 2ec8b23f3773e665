"""Writes a service's next migration, from the difference between its tables in the code and its migrations so far.

    python -m deploy.migration registry "Add widgets"

Read the result before you commit it. A renamed column comes out as one dropped and one added, and existing rows get
no values. A column that changes between `Text` and `Name`, a primary key and an index's condition are not noticed;
tests/libs/kit/test_migrations.py finds those.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, Literal

from alembic.autogenerate import produce_migrations, render_python_code
from alembic.migration import MigrationContext
from sqlalchemy import DefaultClause, False_, True_, TypeDecorator, create_engine, text

from runjury_kit.database.columns import Moment, Name, Serial
from runjury_kit.database.migrations import folder_of, revisions, upgrade
from runjury_kit.database.schema import Schema
from runjury_kit.service import SERVICES, schema_of

_TEMPLATE = '''"""{summary}."""

import sqlalchemy as sa
from alembic import op

from runjury_kit.database.migrations.operations import MOMENT, NAME, SERIAL

revision = "{revision}"
down_revision = "{previous}"


def upgrade() -> None:
{operations}
'''


def write_migration(schema: Schema, name: str) -> Path | None:
    """Returns the new file, or None if the migrations already give the tables."""
    operations = _missing_operations(schema)
    if not operations:
        return None
    words = re.findall(r"[^\W_]+", name)
    summary = " ".join(words)
    previous = revisions(schema)[-1]
    revision = f"{int(previous) + 1:04}"
    path = folder_of(schema) / f"{revision}_{'_'.join(words).lower()}.py"
    fields = {"summary": summary[:1].upper() + summary[1:], "revision": revision, "previous": previous}
    path.write_text(_TEMPLATE.format(**fields, operations=operations))
    for arguments in (["check", "--select", "I,F401", "--fix-only"], ["format"]):
        subprocess.run([sys.executable, "-m", "ruff", *arguments, "--quiet", path], check=True)
    return path


def _missing_operations(schema: Schema) -> str:
    for table in schema.metadata.tables.values():
        for index in table.indexes:
            # A sparse index gets its condition only when it is created.
            if filled := index.info.get("filled"):
                for dialect in ("sqlite", "postgresql"):
                    index.dialect_options[dialect]["where"] = text(f"{filled} IS NOT NULL")
    with create_engine("sqlite://").begin() as connection:
        upgrade(connection, schema)
        options: dict[str, Any] = {"version_table": f"{schema.service}_alembic_version", "compare_server_default": True}
        options["include_name"] = lambda name, kind, _: not (kind == "table" and "_word_index" in name)
        context = MigrationContext.configure(connection, opts=options)
        missing = produce_migrations(context, schema.metadata).upgrade_ops
        assert missing
        # SQLite can alter a column only by copying its table, which is what a batch does.
        code = render_python_code(
            missing, render_as_batch=True, render_item=_render_portably, migration_context=context
        )
    return "" if missing.is_empty() else "\n".join(line for line in code.splitlines() if "# ###" not in line)


def _render_portably(_kind: str, item: Any, _context: object) -> str | Literal[False]:
    """Write what Alembic would spell for SQLite alone, or by a class that may change. False leaves it to Alembic."""
    if isinstance(item, DefaultClause) and isinstance(item.arg, False_ | True_):
        return f"sa.{item.arg}()"
    if item is Name:
        return "NAME"
    if item is Serial:
        return "SERIAL"
    if isinstance(item, Moment):
        return "MOMENT"
    if isinstance(item, TypeDecorator):
        return f"sa.{item.impl_instance!r}"
    return False


def main() -> None:
    parser = argparse.ArgumentParser(prog="make migration", usage='make migration SERVICE=registry NAME="Add widgets"')
    parser.add_argument("SERVICE", choices=SERVICES)
    parser.add_argument("NAME")
    arguments = parser.parse_args()
    if not any(map(str.isalnum, arguments.NAME)):
        parser.error("NAME must say what changes.")
    path = write_migration(schema_of(arguments.SERVICE), arguments.NAME)
    if path is None:
        sys.exit(f"The {arguments.SERVICE}'s migrations already give its tables.")
    print(f"Wrote {path}")


if __name__ == "__main__":
    main()
