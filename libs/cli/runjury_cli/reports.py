"""Where the reports of runs go: to files, and to the terminal with the gate's ruling."""

import errno
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, NoReturn, Self

import typer
from rich.console import Console
from rich.text import Text

import runjury
from runjury.reports.json import json_pieces
from runjury.reports.terminal import print_comparison, print_leaderboard, print_report
from runjury.reports.text import one_line
from runjury_cli.exits import ExitCode, tell
from runjury_cli.gate import Gate, GateResult, combined
from runjury_contracts.runs.runs import Report
from runjury_contracts.runs.statistics import Comparison
from runjury_kit.settings import SetupError
from runjury_statistics.leaderboard import leaderboards

if TYPE_CHECKING:
    from runjury_base.documents import Record
    from runjury_contracts.runs.analyses import Analysis

Analyses = Mapping[str, "Analysis"]
"""By run."""
_LOG_WIDTH = 1000
_WORDS = {GateResult.PASSED: ("PASS", "bold green"), GateResult.UNKNOWN: ("UNKNOWN", "bold magenta")}


class FinishedRuns(NamedTuple):
    reports: list[Report]
    analyses: Analyses


@dataclass(frozen=True)
class ReportFiles:
    """The files that `--json`, `--junit`, `--markdown` and `--html` ask for."""

    paths: dict[str, Path]
    """By format."""

    @classmethod
    def beside(cls, suite: Path | None, baselines: Iterable[str], **wanted: Path | None) -> Self:
        inputs = dict.fromkeys(baselines, "the baseline") | ({str(suite): "the suite file"} if suite else {})
        return cls.prepare(inputs, **wanted)

    @classmethod
    def prepare(cls, inputs: Mapping[str, str], **wanted: Path | None) -> Self:
        """Find a path that cannot be written now, before a run is paid for. No existing file is changed."""
        paths = {form: path for form, path in wanted.items() if path}
        taken = {os.path.realpath(path): what for path, what in inputs.items()}
        for form, path in paths.items():
            real = os.path.realpath(path)
            if real in taken:
                raise SetupError(f"--{form} {path} would overwrite {taken[real]}.")
            taken[real] = f"the --{form} report"
            with _writing(form, path):
                _probe(path)
        return cls(paths)

    def write(self, reports: Sequence[Report], comparisons: Sequence[Comparison], analyses: Analyses) -> None:
        for form, path in self.paths.items():
            with _writing(form, path), path.open("wb") as file:
                file.writelines(_content(form, reports, comparisons, analyses))


def _content(
    form: str, reports: Sequence[Report], comparisons: Sequence[Comparison], analyses: Analyses
) -> Iterable[bytes]:
    if form == "json":
        return json_pieces(reports, comparisons, list(analyses.values()))
    if form == "html":
        from runjury.reports.html.page import html_pieces, of_runs

        return html_pieces(of_runs(reports, comparisons, analyses))
    return [(runjury.to_junit(reports) if form == "junit" else runjury.to_markdown(reports, comparisons)).encode()]


def write_json(path: Path, record: "Record") -> None:
    """For a command whose `--json` is one document, and not the reports of runs."""
    with _writing("json", path):
        path.write_text(record.model_dump_json(indent=2) + "\n", encoding="utf-8")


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


def report_and_exit(
    ended: FinishedRuns, comparisons: Sequence[Comparison], files: ReportFiles, gate: Gate, *, interrupted: bool
) -> NoReturn:
    reports, analyses = ended
    try:
        files.write(reports, comparisons, analyses)
    finally:
        console = terminal()
        for board in leaderboards(reports):
            print_leaderboard(board, console)
            console.print()
        for report in reports:
            print_report(report, console)
            console.print()
            if report.id in analyses:
                from runjury.reports.losses import print_analysis

                print_analysis(analyses[report.id], console)
                console.print()
        code = print_comparisons(reports, comparisons, gate)
    if interrupted:
        tell("Interrupted.")
    raise typer.Exit(ExitCode.UNFINISHED if interrupted else code)


def print_comparisons(reports: Sequence[Report], comparisons: Sequence[Comparison], gate: Gate) -> ExitCode:
    """Print each comparison and then the gate's ruling on each run, and return the worst of them."""
    console = terminal()
    for comparison in comparisons:
        print_comparison(comparison, console)
        console.print()
    compared = {comparison.after.id: comparison for comparison in comparisons}
    rulings = [gate.rule(report, compared.get(report.id)) for report in reports]
    for report, ruling in zip(reports, rulings, strict=True):
        word = _WORDS.get(ruling.result, ("FAIL", "bold red"))
        console.print(Text.assemble(word, one_line(f"  {report.evaluation} on {report.agent_label}: {ruling.reason}")))
    return combined(rulings).code
