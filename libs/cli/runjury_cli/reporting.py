"""Where the reports of `runjury run` go: to files, and to the terminal with the gate's ruling."""

import errno
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from rich.console import Console
from rich.text import Text

from runjury.reports.json import to_json
from runjury.reports.junit import to_junit
from runjury.reports.markdown import to_markdown
from runjury.reports.terminal import print_report
from runjury_cli.exits import ExitCode
from runjury_cli.gate import Gate
from runjury_contracts.runs import Report
from runjury_kit.settings import SetupError

_FORMATS = {"json": to_json, "junit": to_junit, "markdown": to_markdown}
_LOG_WIDTH = 1000


@dataclass(frozen=True)
class ReportFiles:
    paths: dict[str, Path]
    """By format."""

    @classmethod
    def prepare(cls, suite: Path, **wanted: Path | None) -> Self:
        """Find a path that cannot be written now, before a run is paid for. No existing file is changed."""
        paths = {form: path for form, path in wanted.items() if path}
        taken = {os.path.realpath(suite): "the suite file"}
        for form, path in paths.items():
            real = os.path.realpath(path)
            if real in taken:
                raise SetupError(f"--{form} {path} would overwrite {taken[real]}.")
            taken[real] = f"the --{form} report"
            with _writing(form, path):
                _probe(path)
        return cls(paths)

    def write(self, reports: Sequence[Report]) -> None:
        for form, path in self.paths.items():
            with _writing(form, path):
                path.write_text(_FORMATS[form](reports), encoding="utf-8")


def _probe(path: Path) -> None:
    if path.is_dir():
        raise OSError(errno.EISDIR, "It is a folder")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        path.resolve().unlink()
    elif not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "Permission denied")


@contextmanager
def _writing(form: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"{error.filename} is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise SetupError(f"--{form} {path} cannot be written: {cause}.") from None


def terminal() -> Console:
    """Standard output. In a log, lines are left whole so that they can be searched."""
    return Console(width=None if sys.stdout.isatty() else _LOG_WIDTH, markup=False, highlight=False, emoji=False)


def print_reports(reports: Sequence[Report], gate: Gate) -> ExitCode:
    """Print each report and then the gate's rulings, and return the worst of them."""
    console = terminal()
    for report in reports:
        print_report(report, console)
        console.print()
    rulings = [gate.rule(report) for report in reports]
    for report, ruling in zip(reports, rulings, strict=True):
        word = ("PASS", "bold green") if ruling.code is ExitCode.OK else ("FAIL", "bold red")
        console.print(Text.assemble(word, f"  {report.evaluation} on {report.agent}: {ruling.reason}"))
    return max(ruling.code for ruling in rulings)
