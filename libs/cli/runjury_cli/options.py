"""Arguments that several commands take."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

DEFAULT_DATA = Path(".runjury")

# The reader reports an unreadable file itself, in the same form as any other mistake in it.
SuitePath = Annotated[Path, typer.Argument(metavar="FILE", readable=False, help="A suite file, in YAML or JSON.")]
Data = Annotated[
    Path | None,
    typer.Option(metavar="DIR", show_default=str(DEFAULT_DATA), help="Where everything is kept, without a server."),
]
Host = Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on; 0.0.0.0 for all.")]
Port = Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="The port to listen on; 0 for a free one.")]


def refuse_together(flag: str, value: object, others: Mapping[str, object]) -> None:
    """Refuse flags that `flag` would leave without effect. A flag that was not given is None."""
    from runjury_kit.settings import SetupError

    if value is not None and (given := [name for name, other in others.items() if other is not None]):
        raise SetupError(f"{flag} cannot be combined with {' or '.join(given)}.")
