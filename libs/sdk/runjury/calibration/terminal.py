"""A calibration for a terminal. Everything is printed as Text, which Rich never reads as markup."""

from collections import Counter
from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from runjury.calibration.service import Calibration
from runjury.reports.text import excerpt
from runjury_contracts.runs.words import count, percent
from runjury_contracts.turns.labels import Agreement

_MOST_DISAGREEMENTS = 5
_MOST_CAUSES = 3


def print_calibration(calibration: Calibration, console: Console | None = None) -> None:
    """For each check: the confusion matrix, the figures, and the first examples that the judge got wrong."""
    lines: list[Text] = []
    for agreement in calibration.checks:
        judge = f", judged by {agreement.judge_model} ({agreement.judge_name})" if agreement.judge_model else ""
        lines += [Text(excerpt(agreement.check + judge, 300), "bold"), Text(), *_matrix(agreement), Text()]
        remarks = [*_figures(agreement), *_remarks(calibration, agreement)]
        lines += [*(Text.assemble((f"  {label:<19}", "dim"), excerpt(text, 200)) for label, text in remarks), Text()]
    run = calibration.run
    ending = excerpt(f"{count(len(calibration.examples), 'example')}; {run.id} {run.status}. {run.reason or ''}", 400)
    (console or Console()).print(Text("\n").join([*lines, Text(ending.strip(), "dim")]))


def _matrix(agreement: Agreement) -> list[Text]:
    cells = agreement.confusion
    rows = [("Should pass", cells.true_pass, cells.false_fail), ("Should fail", cells.false_pass, cells.true_fail)]
    header = Text(f"{'':<21}Judge passed  Judge failed", "dim")
    return [header, *(Text.assemble((f"  {name:<19}", "dim"), f"{a:>12,}{b:>14,}") for name, a, b in rows)]


def _figures(agreement: Agreement) -> Iterator[tuple[str, str]]:
    share = percent(100 * agreement.undecided / (agreement.sample_size + agreement.undecided))
    yield "Sample", f"{agreement.sample_size:,} decided, {agreement.undecided:,} undecided ({share})"
    if agreement.interval is None:
        yield "Balanced accuracy", "unknown: it takes decided examples that should pass, and some that should fail"
        return
    low, high = agreement.interval
    chance = ""
    if low <= 0.5:
        chance = "; worse than chance" if high < 0.5 else "; chance is not ruled out"
    yield "Balanced accuracy", f"{agreement.balanced_accuracy:.2f} (95% interval {low:.2f} to {high:.2f}{chance})"
    yield "Cohen's kappa", f"{agreement.kappa:.2f}"
    if best := agreement.best_threshold:
        yield "Best threshold", f"{best.threshold:g}, which gives {best.balanced_accuracy:.2f} on these same examples"


def _remarks(calibration: Calibration, agreement: Agreement) -> Iterator[tuple[str, str]]:
    own = [(e, outcome) for e in calibration.examples for outcome in e.outcomes if outcome.name == agreement.check]
    causes = Counter(outcome.reason for _, outcome in own if outcome.status not in ("passed", "failed"))
    for at, (reason, times) in enumerate(causes.most_common(_MOST_CAUSES)):
        yield "" if at else "Undecided", f"{times:,}: {reason}"
    wrong = [(e, outcome) for e, outcome in own if outcome.status == ("failed" if e.should_pass else "passed")]
    for at, (example, outcome) in enumerate(wrong[:_MOST_DISAGREEMENTS]):
        name = f"{example.place} ({excerpt(example.id, 40)})" if example.id else example.place
        reason = f": {outcome.reason}" if outcome.reason else ""
        yield "" if at else "Disagreements", f"{name} was {outcome.status}{reason}"
    if hidden := wrong[_MOST_DISAGREEMENTS:]:
        yield "", f"… and {len(hidden):,} more. The JSON report has them all."
