"""Mailpit, the mail catcher of docker-compose.yml."""

from collections.abc import Sequence
from pathlib import Path

from deploy.local.server import HOST, Server, free_port
from deploy.local.tools import fetch_tool


class Mailpit(Server):
    """Takes mail at `smtp_port`, and shows it at `url`."""

    name = "Mailpit"
    ready_line = "accessible via"

    def __init__(self, arguments: Sequence[str] = ()) -> None:
        super().__init__()
        self._program, self._arguments = fetch_tool("mailpit"), arguments
        self.url, self.smtp_port = f"http://{HOST}:{self.port}", free_port()

    def _prepare(self) -> None:
        """It makes its own database."""

    def _command(self) -> list[str | Path]:
        addresses = [f"--listen={HOST}:{self.port}", f"--smtp={HOST}:{self.smtp_port}"]
        return [self._program, *self._arguments, *addresses, "--database=mail.db", "--disable-version-check"]
