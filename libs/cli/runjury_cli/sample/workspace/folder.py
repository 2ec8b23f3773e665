"""A data folder that is marked as the demo's own, so that sample data never joins real data."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from runjury_embedded.folder import DATABASE, occupy
from runjury_kit.settings import SetupError

_MARKER = "sample.json"
_OTHER_FILES = ("secret.key", "lock", ".gitignore", _MARKER)


class SampleMarker(BaseModel):
    """The file that marks a data folder as the demo's."""

    password: str = Field(repr=False)
    shop_port: int = Field(0, ge=0, le=65535)
    """Set once the workspace is whole. Agent versions hold their tools' addresses and never change, so nor may this."""

    def save(self, folder: Path) -> None:
        (folder / _MARKER).write_text(self.model_dump_json())


def holds_samples(folder: Path) -> bool:
    """False for a folder that cannot be looked into, which whoever goes on to open it refuses with the reason."""
    try:
        return (folder / _MARKER).is_file()
    except OSError:
        return False


@contextmanager
def claim(folder: Path) -> Iterator[SampleMarker]:
    """Take a folder that is new, empty or the demo's. One that is left before its port is saved is emptied again."""
    marker = _stored_marker(folder) if holds_samples(folder) else _new_marker(folder)
    try:
        yield marker
    finally:
        if not marker.shop_port:
            for made in [*folder.glob(f"{DATABASE}*"), *(folder / name for name in _OTHER_FILES)]:
                made.unlink(missing_ok=True)


def _stored_marker(folder: Path) -> SampleMarker:
    with occupy(folder):
        try:
            marker = SampleMarker.model_validate_json((folder / _MARKER).read_bytes())
        except (OSError, ValidationError):
            marker = None
    if not (marker and marker.shop_port):
        raise SetupError(f"The sample workspace in {folder} is not whole. Delete the folder, or choose another.")
    return marker


def _new_marker(folder: Path) -> SampleMarker:
    try:
        if folder.exists() and any(folder.iterdir()):
            raise SetupError(
                f"{folder} is not empty, and the demo did not make it. Sample data goes only into a new or empty "
                "folder: choose one with --data, or leave that out for a temporary one."
            )
        with occupy(folder):
            (folder / _MARKER).touch(mode=0o600, exist_ok=False)
            marker = SampleMarker(password=secrets.token_urlsafe(12))
            marker.save(folder)
    except OSError as error:
        raise SetupError(f"Cannot use {folder} as the data folder: {error.strerror}.") from None
    return marker
