"""Makes a command of a function that calls the API and returns what to show."""

import inspect
import json as json_module
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from runjury_cli.api import Api
from runjury_cli.exits import tell
from runjury_cli.options import Data, Server
from runjury_cli.showing import Shown
from runjury_cli.values import mistake

if TYPE_CHECKING:
    from runjury_base.problems import FieldError

Work = Callable[..., Shown]
"""Takes an Api, and then the command's own arguments."""
AsJson = Annotated[bool, typer.Option("--json", help="Print the reply as JSON.")]
Newest = Annotated[int, typer.Option("--limit", metavar="N", min=0, help="How many of the newest; 0 for all.")]
_PARAMETERS = {
    "expires_at": "expires",
    "monthly_limit.turns": "monthly_turns",
    "monthly_limit.tokens": "monthly_tokens",
    "monthly_limit.cost": "monthly_cost",
    "admin.email": "admin",
}
"""For a field of the API, the parameter that fills it, where their names differ."""


def command(app: typer.Typer, name: str | None = None, *, people_only: bool = False) -> Callable[[Work], Work]:
    """Adds `--server`, `--json`, and `--data` unless only people may call, since a data folder is used with a key."""

    def register(work: Work) -> Work:
        own_parameters = dict(list(inspect.signature(work).parameters.items())[1:])

        def run(ctx: typer.Context, server: str | None, json: bool, data: Path | None = None, **own: Any) -> None:
            from runjury_base.problems import Refused

            api = Api(server_of(server) if people_only else _home_of(data, server))
            try:
                with api:
                    shown = work(api, **own, **({"ctx": ctx} if "ctx" in own_parameters else {}))
            except Refused as refusal:
                if refusal.problem.status == 403 and _key_hides_login(api.home):
                    tell("RUNJURY_API_KEY is set, so it was used instead of your login.")
                raise _in_flags(refusal, ctx.command.params) from None
            if json:
                typer.echo(json_module.dumps(shown.document, indent=2))
            elif shown.lines:
                typer.echo("\n".join(shown.lines))
            if shown.document.get("next"):
                tell("There are more. --limit 0 lists all.")

        added = [("ctx", typer.Context, None), ("data", Data, None), ("server", Server, None), ("json", AsJson, False)]
        parameters = [*own_parameters.values()] + [
            inspect.Parameter(called, inspect.Parameter.KEYWORD_ONLY, annotation=shape, default=default)
            for called, shape, default in added
            if called not in own_parameters and not (people_only and called == "data")
        ]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        app.command(name or work.__name__.replace("_", "-"), help=inspect.getdoc(work))(run)
        return work

    return register


def server_of(server: str | None) -> str:
    from runjury.connection import address_of

    if not (url := os.environ.get("RUNJURY_URL", "") if server is None else server):
        raise mistake("This is for people, who sign in to a server. Name it with --server, or set RUNJURY_URL.")
    return address_of(url.strip())


def _home_of(data: Path | None, server: str | None) -> Path | str:
    from runjury_cli.clients import home_of

    home = home_of(data, server)
    if isinstance(home, Path) and not home.exists():
        raise mistake(f"There is no data folder {home}. Name a server with --server or RUNJURY_URL, or give --data.")
    return home


def _key_hides_login(home: Path | str) -> bool:
    from runjury.connection import address_of
    from runjury.logins import file_of

    return (
        isinstance(home, str) and bool(os.environ.get("RUNJURY_API_KEY")) and file_of(address_of(home.strip())).exists()
    )


def _in_flags(refusal: Any, parameters: Iterable[Any]) -> Exception:
    """The server names fields, and the user typed flags."""
    from runjury_base.problems import Refused

    # A switch such as --password only asks for the value, and naming it would invite a secret after it.
    options = [one for one in parameters if one.opts[0].startswith("--") and not one.is_flag]
    flags = {one.name: one.opts[0] for one in options}

    def renamed(error: "FieldError") -> "FieldError":
        field = ".".join(part for part in error.location if isinstance(part, str)).removeprefix("runjury.")
        return error.model_copy(update={"field": flags.get(_PARAMETERS.get(field, field), error.field)})

    errors = [renamed(error) for error in refusal.problem.errors]
    if refusal.problem.status not in (400, 422) or not errors:
        return Refused(refusal.problem.status, str(refusal), errors)
    return Refused(refusal.problem.status, str(errors[0]), errors)
