"""Addresses, made so that a name can never be read as a path or a query."""

from runjury_client.api import address


def url(*path: str | int, **query: object) -> str:
    """`url("runs", id, status=["failed"])`. A parameter that is None or empty is left out."""
    return address(path, {name: value for name, value in query.items() if value != ""})


def local(target: str | None) -> str:
    """The address to go to next that a browser sent, if that is a page of the console, and else the first page."""
    ours = target and target.startswith("/") and not target.startswith("//") and target.isascii()
    return target if target and ours and target.isprintable() and "\\" not in target else "/"
