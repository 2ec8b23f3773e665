"""A comment is masked as its turn's agent masks. Until that turn comes its agent is unknown, so it is encrypted."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import Connection

from runjury_base.problems import Refused
from runjury_contracts.turns.packed import Checklist
from runjury_directory.client import directory_of
from runjury_grading.masks import Masks
from runjury_kit.keyring import Keyring
from runjury_kit.service import Context


class MaskingVersion(NamedTuple):
    organization: str
    agent: str
    version: int


class _ChecksUnknown(Exception):
    def __init__(self, versions: set[MaskingVersion]) -> None:
        self.versions = versions


class Comments:
    def __init__(self, keyring: Keyring) -> None:
        self._keyring = keyring
        self.checks: dict[MaskingVersion, Checklist | None] = {}
        """None for a version that has been deleted."""

    def sealed(self, comment: str | None) -> str | None:
        return comment and self._keyring.seal(comment)

    def opened(self, sealed: str | None) -> str | None:
        """None too if its key is gone, which must not keep its turn from being stored."""
        with suppress(Refused):
            return sealed and self._keyring.unseal(sealed)
        return None

    def require(self, versions: Iterable[MaskingVersion]) -> None:
        """Call it before `masked`. It may end the transaction, which `write_with_comments` then begins again."""
        if unknown := set(versions).difference(self.checks):
            raise _ChecksUnknown(unknown)

    def masked(self, comment: str, version: MaskingVersion) -> str | None:
        """None if there is no telling what that version masked."""
        checks = self.checks[version]
        if checks is None:
            return None
        masks = Masks.of(checks)
        return masks.text(comment, None) if masks else comment


async def write_with_comments(context: Context, work: Callable[[Connection, Comments], None]) -> None:
    """Only the transaction finds out whose checks it needs, and few need any. It cannot wait for the registry."""
    comments = Comments(context.keyring)
    while True:
        try:
            return await context.db.write(lambda connection: work(connection, comments))
        except _ChecksUnknown as unknown:
            comments.checks |= {version: await _checks_of(context, version) for version in unknown.versions}


async def _checks_of(context: Context, version: MaskingVersion) -> Checklist | None:
    directory = await directory_of(context)
    try:
        return Checklist.of((await directory.agent(*version, drafts=True)).live)
    except Refused:
        return None
