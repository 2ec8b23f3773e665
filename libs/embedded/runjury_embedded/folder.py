"""The data folder."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from runjury_kit.settings import SetupError

DATABASE = "runjury.db"


@contextmanager
def occupy(folder: Path) -> Iterator[None]:
    """Create the folder if need be, and keep other processes out. The lock ends with the process, however it ends."""
    lock = FileLock(folder / "lock", blocking=False)
    try:
        if not folder.exists():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (folder / ".gitignore").write_text("*\n")
        lock.acquire()
    except Timeout:
        raise SetupError(
            f"Another Runjury process is using {folder}. If it is `runjury serve`, send your command to it with "
            "--server URL; otherwise choose another folder with --data."
        ) from None
    except OSError as error:
        raise SetupError(f"Cannot use {folder} as the data folder: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


def secret_key(folder: Path) -> str:
    """The folder's own key, made at first use."""
    path = folder / "secret.key"
    path.touch(mode=0o600)
    if not path.read_text().strip():
        path.write_text(secrets.token_urlsafe(32))
    return path.read_text().strip()
