"""Arguments that several commands take."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from runjury_cli.gate import BY_BASELINE, FailOn, Gate
from runjury_cli.inputs import usage_error

DEFAULT_DATA = Path(".runjury")

# The reader reports an unreadable file itself, in the same form as any other mistake in it.
SuitePath = Annotated[Path, typer.Argument(metavar="FILE", readable=False, help="A suite file, in YAML or JSON.")]
Data = Annotated[
    Path | None,
    typer.Option(metavar="DIR", show_default=str(DEFAULT_DATA), help="Where everything is kept, without a server."),
]
Server = Annotated[
    str | None,
    typer.Option(metavar="URL", help="A deployment; by default RUNJURY_URL. Uses RUNJURY_API_KEY, or else your login."),
]
PayingKey = Annotated[
    str | None, typer.Option(metavar="KEY_ID", help="When you are signed in as a person: the key to charge.")
]
Concurrency = Annotated[
    int | None, typer.Option(metavar="N", min=1, show_default="32", help="Conversations that a run plays at once.")
]
Models = Annotated[
    list[str] | None,
    typer.Option("--model", metavar="NAME", help="The model for agents that name none. Repeat it to compare models."),
]
Repeats = Annotated[
    int | None, typer.Option(metavar="N", min=1, show_default="1", help="Times that each scenario is played.")
]
Host = Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on; 0.0.0.0 for all.")]
Port = Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="The port to listen on; 0 for a free one.")]


_report_option = partial(typer.Option, metavar="PATH", readable=False, rich_help_panel="Reports")
JsonPath = Annotated[Path | None, _report_option("--json", help="Write everything, as JSON.")]
JunitPath = Annotated[Path | None, _report_option("--junit", help="Write JUnit XML, for a CI system.")]
MarkdownPath = Annotated[Path | None, _report_option("--markdown", help="Write a comment for a pull request.")]
HtmlPath = Annotated[Path | None, _report_option("--html", help="Write one page to explore in a browser.")]
Baselines = Annotated[
    list[str] | None,
    typer.Option(
        metavar="RUN_OR_REPORT",
        help="Compare with this run, or with a file that --json wrote. May be repeated.",
        rich_help_panel="Gate",
    ),
]
FailOns = Annotated[
    list[FailOn] | None,
    typer.Option(
        metavar="WHAT",
        show_default="problems",
        help="What exits 1: problems or warning; with --baseline, regression, worse or broken. May be repeated.",
        rich_help_panel="Gate",
    ),
]
MinScore = Annotated[
    float | None,
    typer.Option(metavar="N", help="Go by the percentage of passed steps instead.", rich_help_panel="Gate"),
]


def gate_of(fail_on: list[FailOn] | None, min_score: float | None, baseline: list[str] | None) -> Gate:
    if min_score is not None and not 0 <= min_score <= 100:
        raise usage_error("--min-score must be a percentage, from 0 to 100.")
    if not baseline and (comparing := BY_BASELINE.intersection(fail_on or ())):
        raise usage_error(f"--fail-on {min(comparing)} needs --baseline, with a run's id or a JSON report.")
    return Gate(fail_on or (), min_score)


def model_fields(models: Sequence[str]) -> dict[str, object]:
    """What `--model` is in a request for runs."""
    if len(models) > 1:
        return {"models": list(models)}
    return {"model": models[0]} if models else {}


def refuse_together(flag: str, value: object, others: Mapping[str, object]) -> None:
    """Refuse flags that `flag` would leave without effect. A flag that was not given is None."""
    if value is not None and (given := [name for name, other in others.items() if other is not None]):
        raise usage_error(f"{flag} cannot be combined with {' or '.join(given)}.")
