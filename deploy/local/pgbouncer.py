"""PgBouncer in transaction mode, from Debian's package."""

import os
import signal
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

from deploy.local.programs import UnavailableError, from_debian
from deploy.local.server import HOST, Server

_ADVICE = "Install PgBouncer's libraries (Debian: apt-get install libevent-2.1-7 libc-ares2)"


def fetch_pgbouncer() -> Path:
    """Raises UnavailableError."""
    program = from_debian(["pgbouncer"], "pgbouncer", advice="It is taken only from Debian", folder="usr/sbin")
    if subprocess.run([program, "--version"], capture_output=True, check=False).returncode != 0:
        raise UnavailableError(f"PgBouncer does not run. {_ADVICE}.")
    return program


class PgBouncer(Server):
    """Stands before every database of the server at `postgres_url`, with that address's user and password."""

    name = "PgBouncer"
    ready_line = "process up"

    def __init__(self, postgres_url: str, pool_size: int = 20) -> None:
        super().__init__()
        self._program = fetch_pgbouncer()
        self._behind = postgres_url
        self._pool_size = pool_size

    def url_for(self, database_url: str) -> str:
        parts = urlsplit(database_url)
        return parts._replace(netloc=f"{parts.username}:{parts.password}@{HOST}:{self.port}").geturl()

    def lead_to(self, postgres_url: str) -> None:
        """Changes the server behind it, as after a failover. Clients that are in no transaction stay connected."""
        self._behind = postgres_url
        self._write_settings()
        if self._process:
            self._process.send_signal(signal.SIGHUP)

    def _prepare(self) -> None:
        parts = urlsplit(self._behind)
        (self.folder / "users").write_text(f'"{parts.username}" "{parts.password}"\n')
        self.folder.chmod(0o755)
        self._write_settings()

    def _write_settings(self) -> None:
        parts = urlsplit(self._behind)
        settings = {
            "listen_addr": HOST,
            "listen_port": self.port,
            "unix_socket_dir": "",
            "auth_type": "scram-sha-256",
            "auth_file": "users",
            "pool_mode": "transaction",
            "default_pool_size": self._pool_size,
            "max_client_conn": 500,
            "server_login_retry": 1,
            # Each transaction then gets another session than the last, where there is one.
            "server_round_robin": 1,
            "log_connections": 0,
            "log_disconnections": 0,
        }
        lines = ["[databases]", f"* = host={parts.hostname} port={parts.port}", "[pgbouncer]"]
        lines += (f"{name} = {value}" for name, value in settings.items())
        (self.folder / "pgbouncer.ini").write_text("\n".join(lines))

    def _command(self) -> list[str | Path]:
        # It refuses to run as root.
        return [self._program, *(["--user=nobody"] if os.geteuid() == 0 else []), "pgbouncer.ini"]
