"""Saying in a terminal what the server made of a suite file."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from runjury.reports.text import count, one_line
from runjury.suite.file import SuiteFile
from runjury_base.problems import FieldError
from runjury_cli.exits import tell
from runjury_contracts.evaluations.suites import SECTIONS, Applied


def warn(suite: SuiteFile, warnings: Iterable[FieldError]) -> None:
    for remark in suite.place(warnings):
        tell(replace(remark, message=f"warning: {remark.message}"))


def describe(applied: Applied, where: str, *, dry_run: bool) -> Iterator[str]:
    changed = 0
    for section in SECTIONS:
        for item in getattr(applied, section):
            changed += item.change != "unchanged"
            version = f" (version {item.version})" if item.version else ""
            yield f"{item.change:<9}  {section.removesuffix('s'):<10}  {item.identifier}{version}"
            for one in applied.differences:
                if (one.section, one.identifier) == (section, item.identifier):
                    undoes = "  (undoes a change on the server)" if one.undoes else ""
                    yield one_line(f"  {one.change:<7}  {one.part}{undoes}")
    yield f"{changed or 'Nothing'} {'would change' if dry_run else 'changed'} {where}."
    if undone := sum(one.undoes for one in applied.differences):
        yield f"That would undo {count(undone, 'change')} on the server, so it needs --force."
