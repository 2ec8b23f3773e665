"""What `client.evals` gives. These hold all their data, so they outlive the client."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import import_module
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic_core import to_json

from runjury.reports.json import json_pieces
from runjury_contracts.runs.analyses import Analysis, Cluster, Member
from runjury_contracts.runs.runs import CheckSummary, Report
from runjury_contracts.runs.statistics import Comparison
from runjury_contracts.runs.words import count, percent
from runjury_contracts.turns.outcomes import CheckedTurn, Outcome
from runjury_kit.settings import SetupError

if TYPE_CHECKING:
    from pandas import DataFrame
    from rich.console import Console

    from runjury.reports.html.page import Section

_Table = tuple[list[str], list[dict[str, Any]]]
"""The columns, and the rows. Turns and calls count from 1, as in the reports."""

_OF_CLUSTERS = ("count", "taxonomy", "category", "pattern", "look_at", "advice")
_OF_MEMBERS = ("title", "repeat", "message", "tool", "arguments", "reason", "by", "main", "checks", "thread", "turn_id")


class _Displayable(ABC):
    """What a result and its loss clusters have in common: they can be shown, tabled and saved."""

    def show(self) -> None:
        """Draw the report in a notebook, or else print it."""
        shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        if hasattr(shell, "kernel"):
            sys.modules["IPython"].display.display(self._repr_mimebundle_(), raw=True)
        else:
            from rich.console import Console

            self._print(Console())

    def to_html(self) -> str:
        """One page that needs no other file and no network."""
        return b"".join(self._html()).decode()

    def to_pandas(self) -> "DataFrame":
        """For a result, a row for each turn. For clusters, a row for each failure in each."""
        columns, rows = self._table()
        frame: DataFrame = _optional("pandas", "to_pandas()").DataFrame(rows, columns=columns)
        return frame

    def save(self, target: str | os.PathLike[str]) -> None:
        """Write JSON or HTML, by the name's ending, to a path or to an fsspec URL such as s3://bucket/run.html."""
        name = os.fspath(target)
        if not name.lower().endswith((".json", ".html", ".htm")):
            raise SetupError("The name to save under must end in .json or .html.")
        _write(name, self._json() if name.lower().endswith(".json") else self._html())

    def _html(self) -> Iterable[bytes]:
        from runjury.reports.html.page import html_pieces

        return html_pieces([self._section()])

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """The text is for viewers that refuse a frame, as those of untrusted notebooks do."""
        from rich.console import Console

        from runjury.reports.html.page import framed

        text = StringIO()
        self._print(Console(file=text, width=120, force_jupyter=False, color_system=None))
        return {"text/html": framed(self._section()), "text/plain": text.getvalue()}

    @abstractmethod
    def _print(self, console: "Console") -> None: ...

    @abstractmethod
    def _section(self) -> "Section": ...

    @abstractmethod
    def _json(self) -> Iterable[bytes]: ...

    @abstractmethod
    def _table(self) -> _Table: ...


@dataclass(repr=False)
class EvalResult(_Displayable):
    report: Report
    analysis: Analysis | None = None
    comparison: Comparison | None = None

    @property
    def passed(self) -> bool:
        """Whether the run completed, and every required check passed."""
        return self.report.verdict in ("ok", "warning")

    def assert_passed(self) -> None:
        """Unless it `passed`, raise an AssertionError with the failing cases, their answers and the reasons."""
        __tracebackhide__ = True
        if not self.passed:
            from runjury.reports.plain import why_not_passed

            raise AssertionError(why_not_passed(self.report))

    @property
    def metrics(self) -> dict[str, CheckSummary]:
        """By name, each with its `mean_score`, `pass_rate` and counts."""
        return {check.name: check for check in self.report.checks}

    def __repr__(self) -> str:
        return f"<EvalResult {self.report.id}: {self.report.result}, score {percent(self.report.score)}>"

    def _print(self, console: "Console") -> None:
        from runjury.reports.losses import print_analysis
        from runjury.reports.terminal import print_comparison, print_report

        print_report(self.report, console)
        if self.comparison:
            console.print()
            print_comparison(self.comparison, console)
        if self.analysis:
            console.print()
            print_analysis(self.analysis, console)

    def _section(self) -> "Section":
        from runjury.reports.html.page import of_run

        return of_run(self.report, self.analysis, self.comparison)

    def _json(self) -> Iterable[bytes]:
        comparisons = [self.comparison] if self.comparison else []
        analyses = [self.analysis] if self.analysis else []
        return json_pieces([self.report], comparisons, analyses)

    def _table(self) -> _Table:
        """The checks of a whole conversation stand at its last turn."""
        rows = []
        for scenario in self.report.scenarios:
            for turn, step in enumerate(scenario.steps, 1):
                own = scenario.outcomes if turn == len(scenario.steps) else []
                row = {
                    "title": scenario.title,
                    "repeat": scenario.repeat,
                    "turn": turn,
                    "question": step.message,
                    "answer": step.answer,
                    "expected": step.expected,
                    "tool_calls": [call.model_dump() for call in step.tool_calls],
                    "error": step.error,
                    "duration_ms": step.duration_ms,
                    "passed": step.passed,
                    "case_passed": scenario.passed,
                }
                metadata = {f"metadata.{name}": value for name, value in step.metadata.items()}
                rows.append(row | _verdicts([*step.outcomes, *own]) | metadata)
        columns = list({name: None for row in rows for name in row})
        return sorted(columns, key=lambda name: name.startswith("metadata.")), rows


@dataclass(repr=False)
class LossClusters(_Displayable):
    analysis: Analysis
    members: dict[int, list[Member]]
    """By the id of a cluster, all of its failures."""
    report: Report | None
    turns: list[CheckedTurn]
    """For live failures, the turns that the examples of the largest clusters point at."""

    @property
    def clusters(self) -> list[Cluster]:
        """Largest first."""
        return self.analysis.clusters

    def __iter__(self) -> Iterator[Cluster]:
        return iter(self.clusters)

    def __repr__(self) -> str:
        sizes = f"{count(self.analysis.failures, 'failure')} in {count(len(self.clusters), 'cluster')}"
        return f"<LossClusters {self.analysis.id}: {self.analysis.status}, {sizes}>"

    def _print(self, console: "Console") -> None:
        from runjury.reports.losses import print_analysis

        print_analysis(self.analysis, console, top=10, examples=3)

    def _section(self) -> "Section":
        from runjury.reports.html.page import of_analysis

        return of_analysis(self.analysis, self.report, self.turns)

    def _json(self) -> Iterable[bytes]:
        clusters: list[dict[str, Any]] = [{**dict(one), "members": self.members[one.id]} for one in self.clusters]
        return [to_json({**dict(self.analysis), "clusters": clusters}, indent=2), b"\n"]

    def _table(self) -> _Table:
        rows = [
            {"cluster": cluster.id, "name": cluster.name}
            | {name: getattr(cluster, name) for name in _OF_CLUSTERS}
            | {"turn": _from_one(member.step), "call": _from_one(member.call)}
            | {name: getattr(member, name) for name in _OF_MEMBERS}
            for cluster in self.clusters
            for member in self.members[cluster.id]
        ]
        return ["cluster", "name", *_OF_CLUSTERS, *_OF_MEMBERS[:2], "turn", "call", *_OF_MEMBERS[2:]], rows


def _verdicts(outcomes: Iterable[Outcome]) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for outcome in outcomes:
        name = outcome.name
        namesakes = 1
        while f"{name}.status" in cells:
            namesakes += 1
            name = f"{outcome.name} ({namesakes})"
        cells |= {f"{name}.{field}": getattr(outcome, field) for field in ("status", "score", "reason")}
        if outcome.label is not None:
            cells[f"{name}.label"] = outcome.label
        if outcome.parts:
            cells[f"{name}.parts"] = [part.model_dump() for part in outcome.parts]
    return cells


def _from_one(position: int | None) -> int | None:
    return None if position is None else position + 1


def _write(target: str, pieces: Iterable[bytes]) -> None:
    """Missing folders are made. Raises OSError, or ImportError for a URL whose package is not installed."""
    if "://" in target:
        # Not `fsspec.open`, which reads a * in the name as a pattern.
        store, path = _optional("fsspec", "Saving to a URL").url_to_fs(target)
        if "file" in store.protocol:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
        opened = store.open(path, "wb")
    else:
        local = Path(target).expanduser()
        local.parent.mkdir(parents=True, exist_ok=True)
        opened = local.open("wb")
    with opened as file:
        for piece in pieces:
            file.write(piece)


def _optional(package: str, purpose: str) -> Any:
    try:
        return import_module(package)
    except ModuleNotFoundError as error:
        if error.name != package:
            raise
        raise ModuleNotFoundError(
            f"{purpose} needs {package}. Install it, or Runjury's extra: pip install 'runjury[data]'", name=package
        ) from None
