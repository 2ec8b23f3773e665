"""The page's sections, and its templates filled. Others' text is escaped, and its policy lets nothing else load."""

import base64
import html
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from runjury.reports import differences, summary
from runjury.reports import leaderboards as boards
from runjury.reports.findings import STATES, State, findings_in, state_of, tally
from runjury.reports.text import excerpt, visible
from runjury_base.text import as_text
from runjury_contracts.runs.analyses import UNCLASSIFIED, Analysis, Cluster, Member
from runjury_contracts.runs.report_parts import CUT_OFF
from runjury_contracts.runs.runs import Report, ScenarioReport, StepReport
from runjury_contracts.runs.statistics import Comparison
from runjury_contracts.runs.words import CONCLUSIONS, count, percent, rate
from runjury_contracts.turns.outcomes import CheckedTurn, Outcome
from runjury_statistics.leaderboard import leaderboards

_MOST_CLUSTERS = 50
_MOST_EXAMPLES = 3
_TOP = 3


@dataclass(frozen=True)
class PageCase:
    number: int
    """Its place in the run, from 1."""
    scenario: ScenarioReport
    state: State
    missed: list[str]
    """The names of the checks that did not pass."""

    @classmethod
    def of(cls, number: int, scenario: ScenarioReport) -> "PageCase":
        findings = findings_in(scenario, 1)
        states: list[State] = [*(finding.state for finding in findings), *map(state_of, scenario.steps)]
        state = min(states, key=STATES.index, default="passed" if scenario.passed else "unfinished")
        # What is not known to have passed is never shown as a pass.
        if state in ("passed", "warning") and not scenario.passed:
            state = "unfinished" if scenario.passed is None else "undecided"
        return cls(number, scenario, state, list({o.name: None for one in findings for o in one.outcomes}))


@dataclass
class CommonFailure:
    """The failures of one check, or the turns with one error. It stands in where there are no clusters."""

    name: str
    count: int = 0
    examples: list[tuple[PageCase, int | None, str]] = field(default_factory=list)
    """Each with its turn, from 1, and the reason."""


@dataclass(frozen=True)
class Section:
    report: Report | None
    analysis: Analysis | None
    comparison: Comparison | None
    cases: list[PageCase]
    """The most pressing first."""
    left_out: int = 0

    @cached_property
    def clusters(self) -> list[Cluster]:
        """The largest of those that explain something, and then the unclassified."""
        clusters = self.analysis.clusters if self.analysis else []
        explained = [cluster for cluster in clusters if cluster.pattern != UNCLASSIFIED]
        return [*explained[:_MOST_CLUSTERS], *(cluster for cluster in clusters if cluster.pattern == UNCLASSIFIED)]

    @cached_property
    def blame(self) -> dict[tuple[str, int | None], list[tuple[int, Cluster, Member]]]:
        """By turn and call, the examples that point there, each with the rank of its cluster."""
        pointing = defaultdict(list)
        for rank, cluster in enumerate(self.clusters, 1):
            for member in cluster.examples:
                pointing[member.turn_id, member.call].append((rank, cluster, member))
        return dict(pointing)

    def anchor_of(self, member: Member) -> str | None:
        """None when the page does not hold the turn."""
        if not (found := self._turns.get(member.turn_id)):
            return None
        anchor, step = found
        has_call = member.call is not None and member.call < len(step.tool_calls)
        return f"{anchor}-call{(member.call or 0) + 1}" if has_call else anchor

    @cached_property
    def _turns(self) -> dict[str, tuple[str, StepReport]]:
        return {
            step.turn_id: (f"case{case.number}-turn{turn}", step)
            for case in self.cases
            for turn, step in enumerate(case.scenario.steps, 1)
            if step.turn_id
        }

    @cached_property
    def common_failures(self) -> list[CommonFailure]:
        """Without clusters, the commonest failures. With them, what they leave out: errors and undecided checks."""
        is_explained = any(cluster.pattern != UNCLASSIFIED for cluster in self.clusters)
        found: dict[str, CommonFailure] = {}
        for case in self.cases:
            for name, turn, reason in _failures(case.scenario, with_failures=not is_explained):
                failure = found.setdefault(name, CommonFailure(name))
                failure.count += 1
                is_new = all(case.scenario.id != other.scenario.id for other, _, _ in failure.examples)
                if is_new and len(failure.examples) < _MOST_EXAMPLES:
                    failure.examples.append((case, turn, reason))
        return sorted(found.values(), key=lambda failure: -failure.count)[:_TOP] if self.report else []

    def abridged(self, most: int) -> "Section":
        """With the `most` most pressing cases, and whichever others an example points at."""
        named = {case.number for failure in self.common_failures for case, _, _ in failure.examples}
        kept = {case.number for case in [*self.cases[:most], *self._pointed_at()]} | named
        cases = [case for case in self.cases if case.number in kept]
        shorter = replace(self, cases=cases, left_out=len(self.cases) - len(cases))
        vars(shorter)["common_failures"] = self.common_failures
        return shorter

    def _pointed_at(self) -> list[PageCase]:
        turns = {turn for turn, _ in self.blame}
        return [case for case in self.cases if any(step.turn_id in turns for step in case.scenario.steps)]


def of_run(report: Report, analysis: Analysis | None = None, comparison: Comparison | None = None) -> Section:
    return Section(report, analysis, comparison, _cases(report.scenarios))


def of_runs(
    reports: Sequence[Report], comparisons: Sequence[Comparison], analyses: Mapping[str, Analysis]
) -> list[Section]:
    compared = {comparison.after.id: comparison for comparison in comparisons}
    return [of_run(report, analyses.get(report.id), compared.get(report.id)) for report in reports]


def of_analysis(analysis: Analysis, report: Report | None, turns: Sequence[CheckedTurn]) -> Section:
    """The clusters, and only the cases that are their examples."""
    whole = Section(None, analysis, None, _cases(report.scenarios if report else map(_as_scenario, turns)))
    return replace(whole, cases=whole._pointed_at())


def _cases(scenarios: Iterable[ScenarioReport]) -> list[PageCase]:
    cases = [PageCase.of(number, scenario) for number, scenario in enumerate(scenarios, 1)]
    return sorted(cases, key=lambda case: STATES.index(case.state))


def _failures(scenario: ScenarioReport, *, with_failures: bool) -> Iterator[tuple[str, int | None, str]]:
    def of(outcomes: list[Outcome], turn: int | None) -> Iterator[tuple[str, int | None, str]]:
        for outcome in outcomes:
            if outcome.status != "passed" and (with_failures or outcome.status != "failed"):
                verb = "failed" if outcome.status == "failed" else f"is {outcome.status}"
                yield f"“{outcome.name}” {verb}{'' if outcome.required else ' (optional)'}", turn, outcome.reason or ""

    for turn, step in enumerate(scenario.steps, 1):
        if step.error is not None:
            yield (
                "An outage kept the agent from answering" if step.outage else "The agent gave no answer",
                turn,
                step.error,
            )
            return
        yield from of(step.outcomes, turn)
    yield from of(scenario.outcomes, None)


def _as_scenario(turn: CheckedTurn) -> ScenarioReport:
    passed = turn.error is None and all(outcome.status == "passed" for outcome in turn.outcomes)
    step = StepReport(
        message=turn.message or "",
        answer=turn.answer,
        tool_calls=turn.tool_calls or [],
        duration_ms=turn.duration_ms,
        passed=passed,
        error=turn.error,
        blocked_by=turn.blocked_by,
        truncated=turn.truncated,
        turn_id=turn.id,
        outcomes=turn.outcomes,
        metadata={"turn": turn.id, "thread": turn.thread, "time": f"{turn.time:%Y-%m-%d %H:%M:%S %Z}"},
    )
    return ScenarioReport(
        id=turn.id, title=excerpt(step.message, 120) or turn.id, repeat=1, passed=passed, steps=[step]
    )


MOST_CASES_IN_A_NOTEBOOK = 300
"""An output is stored in the notebook's file, and travels to the browser whenever that is opened."""
_MOST_CHARACTERS = 20_000
_FRAME = "width:100%;height:720px;resize:vertical;box-sizing:border-box;border:1px solid #8884;border-radius:8px"


def to_html(reports: Sequence[Report], comparisons: Sequence[Comparison] = ()) -> str:
    return b"".join(html_pieces(of_runs(reports, comparisons, {}))).decode()


def html_pieces(sections: Sequence[Section]) -> Iterator[bytes]:
    reports = [section.report for section in sections if section.report]
    numbers = {report.id: number for number, report in enumerate(reports, 1)}
    stream = _template().stream(sections=sections, leaderboards=leaderboards(reports), numbers=numbers)
    stream.enable_buffering(200)
    return (piece.encode() for piece in stream)


def framed(section: Section) -> str:
    """The page in a frame with no origin, so that page and notebook can neither restyle nor read each other."""
    page = _template().render(sections=[section.abridged(MOST_CASES_IN_A_NOTEBOOK)], leaderboards=[])
    source = html.escape(page)
    return f'<iframe title="Runjury report" sandbox="allow-scripts" style="{_FRAME}" srcdoc="{source}"></iframe>'


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("runjury.reports.html"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    environment.filters |= {"counted": count, "percent": percent, "rate": rate, "text": _text}
    environment.globals |= {
        "style": _asset("report.css"),
        "script": _asset("report.js"),
        "CONCLUSIONS": CONCLUSIONS,
        "CUT_OFF": CUT_OFF,
        "boards": boards,
        "differences": differences,
        "summary": summary,
        "state_of": state_of,
        "tally": tally,
    }
    return environment.get_template("report.html")


def _asset(name: str) -> dict[str, str]:
    source = (files("runjury.reports.html") / "templates" / name).read_text(encoding="utf-8")
    digest = base64.b64encode(sha256(source.encode()).digest()).decode()
    return {"source": Markup(source), "hash": f"sha256-{digest}"}


def _text(value: object, most: int = _MOST_CHARACTERS) -> str:
    text = as_text(value)
    return text if len(text) <= most else f"{text[:most]}… ({count(len(text) - most, 'more character')})"
