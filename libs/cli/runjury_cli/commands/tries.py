"""`runjury try` and `run-as`: what a person, who has no key, does on a key's account."""

import sys
import uuid
from collections.abc import Iterator
from typing import Annotated

import typer

from runjury.reports.text import visible
from runjury_cli.api import ApiCommand, ApiContext, PersonCommand
from runjury_cli.exits import tell
from runjury_cli.inputs import NONE, id_of, pairs_of, usage_error
from runjury_cli.options import PayingKey
from runjury_cli.output import Json, Printout, sentence

app = typer.Typer()


@app.command("try", cls=PersonCommand)
def try_agent(
    ctx: ApiContext,
    agent: Annotated[str, typer.Argument(help="Such as support, or support@3 for any version or draft.")],
    messages: Annotated[
        list[str] | None, typer.Argument(help="What you say, in turn. Without any, each line of standard input.")
    ] = None,
    key: PayingKey = None,
    values: Annotated[
        list[str] | None, typer.Option("--value", metavar="NAME=VALUE", help="For its prompt. May be repeated.")
    ] = None,
    model: Annotated[str | None, typer.Option(metavar="NAME", help="For an agent that names none.")] = None,
) -> Printout:
    """Chat with an agent, under its live checks. A try is no real traffic, and can be saved as a scenario."""
    if not ctx.api.get("me")["person"]:
        raise usage_error(
            "A key's turns are real traffic. To try an agent, unset RUNJURY_API_KEY and use `runjury login`."
        )
    if not key:
        raise usage_error("A person has no key, so name one to charge with --key. `runjury keys list` shows them.")
    thread = f"try-{uuid.uuid4().hex[:16]}"
    options = {"key": id_of("KEY", key), "thread": thread, "values": pairs_of("--value", values), "model": model}
    history: list[Json] = []
    turns: list[Json] = []
    try:
        for message in messages or _typed():
            history.append({"role": "user", "content": message})
            reply = ctx.api.call(
                "POST", ("chat", "completions"), {"model": agent, "messages": history, "runjury": options}
            )
            # It goes back whole, since it may carry the agent's tool rounds.
            history.append(answer := reply["choices"][0]["message"])
            turns.append({"message": message, "answer": answer.get("content") or "", **reply["runjury"]})
            if not ctx.prints_json:
                typer.echo(visible(turns[-1]["answer"]).replace("\r\n", "\n").replace("\r", "\\r"))
            if blocked := turns[-1]["blocked_by"]:
                tell(f"Blocked by {', '.join(blocked)}.")
    finally:
        if turns:
            tell(f"To save it as a scenario: runjury drafts save-thread EVALUATION {turns[-1]['turn_id']}")
    return Printout({"thread": thread, "turns": turns})


def _typed() -> Iterator[str]:
    if asking := sys.stdin.isatty():
        tell("Ctrl-D ends the conversation.")
    while True:
        typer.echo("> " if asking else "", nl=False, err=True)
        if not (line := sys.stdin.readline()):
            typer.echo("\n" if asking else "", nl=False, err=True)
            return
        if line.strip():
            yield line.rstrip("\r\n")


@app.command(cls=ApiCommand)
def run_as(
    ctx: ApiContext,
    evaluation: str,
    key: Annotated[str | None, typer.Argument(metavar="[KEY_ID]", help="Or none. Left out, it is shown.")] = None,
) -> Printout:
    """Name the key that an evaluation's runs count against when a person starts them."""
    from runjury_contracts.evaluations.evaluations import EvaluationFields

    path = ("evaluations", evaluation)
    found = ctx.api.get(path)
    if key is not None:
        fields = {name: found[name] for name in EvaluationFields.model_fields}
        fields["run_as"] = None if key == NONE else id_of("KEY", key)
        found = ctx.api.call("PUT", path, fields, based_on=found["version"])
    name = found["identifier"]
    payer = found["run_as"]
    words = f"People run {name} as {payer}." if payer else f"People cannot run {name}: it has no `run_as`."
    return sentence(words, {"evaluation": name, "run_as": payer})
