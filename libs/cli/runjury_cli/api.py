"""Commands that call the API and print its reply, such as `runjury keys list`."""

import json
import os
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

import typer
from typer.core import TyperCommand

import runjury
from runjury_cli.exits import tell
from runjury_cli.inputs import refuse_secrets, usage_error
from runjury_cli.options import Data, Server
from runjury_cli.output import Json, Printout

if TYPE_CHECKING:
    from runjury.background import BackgroundContext
    from runjury_base.problems import FieldError
    from runjury_client.api import Api

Route = str | tuple[object, ...]
"""A path below /v1: its one part, or its parts."""
Newest = Annotated[int, typer.Option("--limit", metavar="N", min=0, help="How many of the newest; 0 for all.")]
_AsJson = Annotated[bool, typer.Option("--json", help="Print the reply as JSON.")]
_PARAMETERS = {
    "expires_at": "expires",
    "monthly_limit.turns": "monthly_turns",
    "monthly_limit.tokens": "monthly_tokens",
    "monthly_limit.cost": "monthly_cost",
    "admin.email": "admin",
}
"""For a field of the API, the parameter that fills it, where their names differ."""
_NAMED_BY = {"KEY": ("keys", "name"), "PER": ("people", "email")}
"""By the prefix of an id, the list that has its owner, and the field that names that."""


class BlockingApi:
    """Blocking calls with plain JSON, so that a command can ask questions between them and print replies as they came.

    `home` is a server's address or a data folder, which the first call opens. A `token` is used instead of the usual
    credentials, and an empty one sends none.
    """

    def __init__(self, home: Path | str, token: str | None = None) -> None:
        self.home = home
        self._token = token
        self._background: BackgroundContext[Api] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._background:
            self._background.close()

    def call(self, method: str, route: Route, body: object = None, **query: object) -> Json:
        """Raises Refused or Unavailable."""
        background, api = self._open(route, query)
        if method == "POST":
            api = api.idempotent()
        return background.call(lambda _: api.json(method, body, **query))

    def get(self, route: Route, **query: object) -> Json:
        return self.call("GET", route, None, **query)

    def every(self, route: Route, most: int = 0, **query: object) -> Json:
        """A list's pages as one. Its `next` is null unless `most` is given, and there are more."""
        background, api = self._open(route, query)
        return background.call(lambda _: api.json_list(most, **query))

    def with_names(self, rows: Sequence[Json], field: str) -> list[Json]:
        """Puts its name beside each id in `field`, unless the caller may not list keys or people, or it is gone."""
        labels: dict[object, str] = {}
        for prefix, (route, name) in _NAMED_BY.items():
            if any(str(row.get(field)).startswith(f"{prefix}-") for row in rows):
                with suppress(runjury.Refused):
                    labels |= {one["id"]: f"{one['id']} ({one[name]})" for one in self.every(route)["items"]}
        return [row | {field: labels.get(row.get(field), row.get(field))} for row in rows]

    def _open(self, route: Route, query: Json) -> "tuple[BackgroundContext[Api], Api]":
        from runjury.background import BackgroundContext

        parts = checked_route(route)
        refuse_secrets(*query.values())
        self._background = self._background or BackgroundContext(self._connect)
        return self._background, self._background.value.at(*parts)

    @asynccontextmanager
    async def _connect(self) -> "AsyncIterator[Api]":
        from runjury_cli.clients import client_at
        from runjury_client.api import Api
        from runjury_kit.transport import HttpTransport

        if self._token is None:
            async with client_at(self.home) as client:
                yield client.api
        else:
            async with aclosing(HttpTransport(str(self.home))) as transport:
                yield Api(transport, self._token, waits_out_rate_limit=bool(self._token))


def checked_route(route: Route) -> tuple[object, ...]:
    """The parts of a path, unless the user typed one that is no name, or that is a secret."""
    parts = (route,) if isinstance(route, str) else route
    if unusable := [part for part in parts if part in ("", ".", "..")]:
        raise usage_error(f"{unusable[0]!r} is not a name or an id.")
    refuse_secrets(*parts)
    return parts


class ApiContext(typer.Context):
    api: BlockingApi
    prints_json: bool


class ApiCommand(TyperCommand):
    """The `cls` of a command that calls `ctx.api` and returns what to print. Adds `--data`, `--server` and `--json`."""

    context_class = ApiContext
    takes_data = True

    def __init__(self, *arguments: Any, params: list[Any], **settings: Any) -> None:
        shared = [option for option in _shared_options() if self.takes_data or option.name != "data"]
        super().__init__(*arguments, params=[*params, *shared], **settings)

    def invoke(self, ctx: Any) -> None:
        from runjury_cli.clients import existing_home

        server = ctx.params.pop("server")
        advice = "Name a server with --server or RUNJURY_URL, or give --data."
        home = existing_home(ctx.params.pop("data"), server, advice) if self.takes_data else server_of(server)
        ctx.prints_json = ctx.params.pop("json")
        try:
            with BlockingApi(home) as ctx.api:
                output: Printout = super().invoke(ctx)
        except runjury.Refused as refusal:
            if refusal.problem.status == 403 and _key_hides_login(home):
                tell("RUNJURY_API_KEY is set, so it was used instead of your login.")
            raise _in_flags(refusal, self.params) from None
        if ctx.prints_json:
            typer.echo(json.dumps(output.document, indent=2))
        elif output.lines:
            typer.echo("\n".join(output.lines))
        if output.document.get("next"):
            tell("There are more. --limit 0 lists all.")
        if output.exit_code:
            raise typer.Exit(output.exit_code)


class PersonCommand(ApiCommand):
    """An ApiCommand that only people may use. It has no `--data`, since a data folder is used with a key."""

    takes_data = False


@cache
def _shared_options() -> list[Any]:
    holder = typer.Typer(add_completion=False)

    @holder.command()
    def options(data: Data = None, server: Server = None, json: _AsJson = False) -> None: ...

    return typer.main.get_command(holder).params


def server_of(server: str | None) -> str:
    from runjury.credentials import address_of

    if not (url := os.environ.get("RUNJURY_URL", "") if server is None else server):
        raise usage_error("This is for people, who sign in to a server. Name it with --server, or set RUNJURY_URL.")
    return address_of(url.strip())


def _key_hides_login(home: Path | str) -> bool:
    from runjury.credentials import address_of, file_of

    return (
        isinstance(home, str) and bool(os.environ.get("RUNJURY_API_KEY")) and file_of(address_of(home.strip())).exists()
    )


def _in_flags(refusal: "runjury.Refused", parameters: Iterable[Any]) -> Exception:
    """The refusal with the flags that the user typed in place of the fields that the server names."""
    # A switch such as --password only asks for the value, and naming it would invite a secret after it.
    options = [one for one in parameters if one.opts[0].startswith("--") and not one.is_flag]
    flags = {one.name: one.opts[0] for one in options}

    def renamed(error: "FieldError") -> "FieldError":
        field = ".".join(part for part in error.location if isinstance(part, str)).removeprefix("runjury.")
        return error.model_copy(update={"field": flags.get(_PARAMETERS.get(field, field), error.field)})

    errors = [renamed(error) for error in refusal.problem.errors]
    status = refusal.problem.status
    return runjury.Refused(status, str(errors[0] if errors and status in (400, 422) else refusal), errors)
