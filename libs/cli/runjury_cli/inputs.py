"""What the user types, after a flag or at a prompt, turned into what the API takes."""

import re
import sys
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

import typer

import runjury
from runjury.reports.text import one_line

NONE = "none"
"""What a user types to remove a value."""
_SECRET = re.compile(r"rj[sp]?_[\w-]{43}")
_LISTED_BY = {
    "KEY": "keys list",
    "TOK": "tokens list` or `runjury sessions list",
    "RUN": "runs list",
    "REV": "reviews list",
}
_UNITS = {"m": "minutes", "h": "hours", "d": "days"}


def given(**fields: Any) -> dict[str, Any]:
    """The fields without the flags that were left out, and with null for those that were given as `none`."""
    return {name: None if value in (NONE, []) else value for name, value in fields.items() if value is not None}


def listed(flags: Sequence[str] | None) -> list[str] | None:
    """A flag may be repeated, or hold several values with commas between them. `none` gives an empty list."""
    if not flags:
        return None
    # An empty value, as from an unset variable, is kept to be refused: leaving it out could mean "all".
    values = [value.strip() for flag in flags for value in flag.split(",")]
    return [] if values == [NONE] else values


def pairs_of(flag: str, flags: Sequence[str] | None) -> dict[str, str]:
    pairs = [text.partition("=") for text in flags or ()]
    if lone := [name for name, sign, _ in pairs if not sign]:
        raise usage_error(f"{flag} takes NAME=VALUE, not {lone[0]!r}.")
    return {name: value for name, _, value in pairs}


def figure_of(flag: str, text: str | None) -> float | str | None:
    """A number, or `none`."""
    if text is None or text == NONE:
        return text
    if not re.fullmatch(r"[0-9]{1,20}(\.[0-9]{1,20})?", text):
        raise usage_error(f"{flag} takes a number or {NONE}, not {text!r}.")
    return float(text) if "." in text else int(text)


def time_of(flag: str, text: str | None, *, ahead: bool = False) -> datetime | None:
    """An ISO time, in this machine's zone unless it has an offset, or a span such as `7d`."""
    if text is None:
        return None
    try:
        if span := re.fullmatch(r"([0-9]+)([mhd])", text):
            return datetime.now(UTC) + (1 if ahead else -1) * timedelta(**{_UNITS[span[2]]: int(span[1])})
        return datetime.fromisoformat(text).astimezone(UTC)
    except (ValueError, OverflowError):
        spans = f"90m, 24h or 7d {'from now' if ahead else 'ago'}"
        raise usage_error(f"{flag} takes a time such as 2026-03-01T09:00Z, or {spans}, not {text!r}.") from None


def iso_time(flag: str, text: str | None, *, ahead: bool = False) -> str | None:
    time = time_of(flag, text, ahead=ahead)
    return time.isoformat() if time else None


def expiry_of(text: str | None) -> str | None:
    return None if text == NONE else iso_time("--expires", text, ahead=True)


def usage_error(message: str) -> Exception:
    """An error that exits 2 with this message."""
    return runjury.SetupError(message)


def id_of(prefix: str, text: str) -> str:
    """A secret that is given instead of its id must reach no address, which proxies log, and no message."""
    if not text.startswith(f"{prefix}-"):
        shown = f"`runjury {_LISTED_BY[prefix]}` shows them."
        raise usage_error(f"Give an id, which starts with {prefix}-, and not a name or a secret. {shown}")
    return text


def refuse_secrets(*parts: object) -> None:
    """Keep a key or a token out of an address, which proxies log."""
    if any(_SECRET.fullmatch(str(part)) for part in parts):
        raise usage_error("That is a key or a token itself, where a name or an id belongs. It was not sent.")


Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask for confirmation.")]


def secret(what: str, *, new: bool = False) -> str:
    """Ask at a hidden prompt, twice if it is `new`. Without a terminal, take the next line of standard input.

    A secret is never an argument, which other users and the shell's history can read.
    """
    if sys.stdin.isatty():
        return str(typer.prompt(what, hide_input=True, confirmation_prompt=new, err=True))
    if line := sys.stdin.readline().rstrip("\r\n"):
        return line
    raise usage_error(f"{what}: there is no terminal to ask at, and no line for it on standard input.")


def confirm(question: str, yes: bool) -> None:
    try:
        if yes or typer.confirm(one_line(question), err=True):
            return
    except typer.Abort:
        typer.echo(err=True)
    raise usage_error("Not confirmed, so nothing was changed. In a script, add --yes.")
