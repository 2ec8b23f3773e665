"""A scratch PostgreSQL cluster, run from the machine's own binaries or from conda-forge's."""

import os
import pwd
import secrets
import shutil
import signal
from pathlib import Path

from deploy.local.programs import from_conda_forge
from deploy.local.server import HOST, Server, StartError

_USER = "runjury"


def fetch_postgres() -> Path:
    """The folder that holds `initdb` and `postgres`, fetched if need be. Raises UnavailableError."""
    on_path = [Path(found).resolve()] if (found := shutil.which("initdb")) else []
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: -float(path.parts[-3]))
    for initdb in on_path + debian:
        # Some client packages bring initdb without the server.
        if initdb.with_name("postgres").exists():
            return initdb.parent
    advice = "Install PostgreSQL (Debian: apt-get install postgresql)"
    return from_conda_forge("postgresql", "postgres", advice=advice).parent


class Postgres(Server):
    """Unless `durable`, commits are not flushed to disk. They survive `crash`, but not the machine's."""

    name = "PostgreSQL"
    ready_line = "database system is ready to accept connections"
    stop_signal = signal.SIGINT
    # PostgreSQL's own "immediate" mode. SIGKILL would leave its workers and shared memory behind.
    crash_signal = signal.SIGQUIT

    def __init__(self, *, durable: bool = False) -> None:
        super().__init__()
        self._binaries = fetch_postgres()
        self._durable = durable
        self._password = secrets.token_hex(12)

    @property
    def url(self) -> str:
        """The superuser's address of the maintenance database."""
        return f"postgresql://{_USER}:{self._password}@{HOST}:{self.port}/postgres"

    def _prepare(self) -> None:
        password_file = self.folder / "password"
        password_file.write_text(self._password)
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            self._account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for path in (self.folder, password_file):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
        try:
            self._fill(password_file)
        except PermissionError as error:
            raise StartError(f"PostgreSQL's unprivileged user may not run the programs in {self._binaries}.") from error

    def _fill(self, password_file: Path) -> None:
        """Makes the folder `data`."""
        access = [f"--username={_USER}", "--auth=password", f"--pwfile={password_file.name}"]
        self._run([self._binaries / "initdb", "--pgdata=data", "--encoding=UTF8", "--locale=C", "-N", *access])

    def _command(self) -> list[str | Path]:
        settings = {
            "listen_addresses": HOST,
            "port": self.port,
            "unix_socket_directories": "",
            # Every service of every test stack has a pool of its own.
            "max_connections": 300,
            "fsync": "on" if self._durable else "off",
        }
        return [self._binaries / "postgres", "-D", "data", *(f"--{key}={value}" for key, value in settings.items())]
