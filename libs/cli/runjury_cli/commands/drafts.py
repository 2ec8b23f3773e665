"""`runjury drafts`."""

from dataclasses import replace
from enum import StrEnum
from typing import Annotated

import typer

from runjury_cli.api import ApiContext, PersonCommand
from runjury_cli.asking import Yes, confirm
from runjury_cli.commands.measure import measure
from runjury_cli.exits import tell
from runjury_cli.options import SuitePath, refuse_together
from runjury_cli.showing import Json, Shown, record, said, table
from runjury_cli.values import mistake, pairs_of

app = typer.Typer(help="Versions of agents and evaluations that only people see, until an admin publishes them.")
app.command()(measure)


class Kind(StrEnum):
    AGENT = "agent"
    EVALUATION = "evaluation"


Name = Annotated[str, typer.Argument(help="The identifier of the agent or the evaluation.")]
Draft = Annotated[str, typer.Argument(metavar="NAME@N", help="Such as support@3.")]
Replace = Annotated[
    int | None, typer.Option("--replace", metavar="N", min=1, help="Take the place of this draft, with a new number.")
]
Checks = list[str] | None
_UNVERSIONED = ("identifier", "description", "min_score", "run_as")


@app.command(cls=PersonCommand)
def save(
    ctx: ApiContext,
    kind: Kind,
    name: Name,
    file: SuitePath,
    replacing: Replace = None,
    based_on: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="The published version that you edited, if not the newest.")
    ] = None,
) -> Shown:
    """Save one agent or evaluation of a suite file as a draft. Nothing else of the file is applied."""
    from runjury.suite.file import read_suite
    from runjury_base.problems import FieldError, Refused

    refuse_together("--replace", replacing, {"--based-on": based_on})
    suite, group = read_suite(file), f"{kind}s"
    entries = suite.document.get(group)
    entries = entries if isinstance(entries, list) else []
    names = [entry.get("identifier") if isinstance(entry, dict) else None for entry in entries]
    if name not in names:
        raise mistake(f"{file} has no {kind} {name!r}.")
    position = names.index(name)
    spec = entries[position]
    if kind is Kind.EVALUATION:
        # To the API, what is left out stays. In a file, as for `apply`, it is gone.
        spec = {"judge_model": None, "scenarios": [], "test_set": None} | spec
        spec = {field: value for field, value in spec.items() if field not in _UNVERSIONED}
    try:
        if replacing:
            saved = ctx.api.call("PUT", (group, name, "drafts", replacing), spec)
        else:
            saved = ctx.api.call("POST", (group, name, "drafts"), spec, based_on=based_on)
    except Refused as refusal:
        if not (errors := refusal.problem.errors) or errors[0].field == "based_on":
            raise
        placed = [error.under(group, position) for error in errors]
        raise suite.refusal(refusal.problem.model_copy(update={"errors": placed})) from None
    for remark in suite.place(FieldError(**warning).under(group, position) for warning in saved["warnings"]):
        tell(replace(remark, message=f"warning: {remark.message}"))
    return said(f"Saved the draft {_name_of(saved)}.", saved)


@app.command(cls=PersonCommand)
def save_thread(
    ctx: ApiContext,
    evaluation: str,
    thread: Annotated[str, typer.Argument(help="A thread, tried or real, or the id of any of its turns.")],
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="By default, its first message.")] = None,
    checks: Annotated[
        Checks, typer.Option("--check", metavar="CHECK", help="For the whole conversation: a kind, or YAML or JSON.")
    ] = None,
    last_step_checks: Annotated[
        Checks, typer.Option("--last-step-check", metavar="CHECK", help="Likewise, for the last answer.")
    ] = None,
    values: Annotated[list[str] | None, typer.Option("--value", metavar="NAME=VALUE", help="For a prompt.")] = None,
    last: Annotated[int | None, typer.Option(metavar="N", min=1, help="Keep only this many turns.")] = None,
    stop_at_turn: Annotated[bool, typer.Option("--stop-at-turn", help="Leave out what came after it.")] = False,
    replacing: Replace = None,
) -> Shown:
    """Add a conversation to an evaluation as a scenario, in a draft. Check and value flags may be repeated."""
    from runjury.calibration.checks import check_document

    asked = {
        "title": title,
        "checks": [check_document(text) for text in checks or ()],
        "last_step_checks": [check_document(text) for text in last_step_checks or ()],
        "values": pairs_of("--value", values),
        "last": last,
        "stop_at_turn": stop_at_turn,
    }
    turns = [{"id": thread}] if thread.startswith("TRN-") else ctx.api.get("turns", thread=thread, limit=1)["items"]
    if not turns:
        raise mistake(f"There is no thread {thread!r}.")
    path = ("evaluations", evaluation, "drafts", "from-thread")
    saved = _warned(ctx.api.call("POST", path, asked | {"turn": turns[0]["id"]}, draft=replacing))
    return said(f"Saved the scenario {saved['scenarios'][-1]['title']!r} in the draft {_name_of(saved)}.", saved)


@app.command("list", cls=PersonCommand)
def list_drafts(ctx: ApiContext, kind: Kind, name: Name) -> Shown:
    """Show the drafts of an agent or an evaluation."""
    drafts = ctx.api.every((f"{kind}s", name, "drafts"))
    return table(drafts, "version based_on overtaken author created_at", ctx.api.with_names(drafts["items"], "author"))


@app.command(cls=PersonCommand)
def show(ctx: ApiContext, kind: Kind, draft: Draft) -> Shown:
    """Show what a draft holds."""
    return record(ctx.api.get(_path(kind, draft, "versions")))


@app.command(cls=PersonCommand)
def publish(ctx: ApiContext, kind: Kind, draft: Draft) -> Shown:
    """Make it the newest version. If others were published meanwhile, it is merged with them or refused."""
    published = _warned(ctx.api.call("POST", (*_path(kind, draft), "publish")))
    merged = "" if draft.endswith(f"@{published['version']}") else f", which merges {draft} with what overtook it"
    return said(f"Published {_name_of(published)}{merged}.", published)


@app.command(cls=PersonCommand)
def discard(ctx: ApiContext, kind: Kind, draft: Draft, yes: Yes = False) -> Shown:
    """Throw a draft away. Its runs stay."""
    if ctx.api.get(_path(kind, draft, "versions"))["draft"]:
        confirm(f"Discard the draft {draft} of the {kind}, for good?", yes)
    ctx.api.call("DELETE", _path(kind, draft))
    return said(f"Discarded {draft}.")


def _path(kind: Kind, draft: str, among: str = "drafts") -> tuple[object, ...]:
    from runjury_contracts.agents.agents import split_version

    name, version = split_version(draft)
    if version is None:
        raise mistake(f"Name a draft with its number, as {name}@3. `runjury drafts list {kind} {name}` shows them.")
    return (f"{kind}s", name, among, version)


def _name_of(version: Json) -> str:
    return f"{version['identifier']}@{version['version']}"


def _warned(version: Json) -> Json:
    for warning in version["warnings"]:
        tell(": ".join(filter(None, ["warning", warning["field"], warning["message"]])))
    return version
