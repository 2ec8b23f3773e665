"""Everything derived from the secret key: sealing stored secrets, and signing calls between services."""

import base64
import hmac
import json
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_kit.settings import Settings

if TYPE_CHECKING:
    from cryptography.fernet import Fernet
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV

CALLER_HEADER = "runjury-caller"
SIGNATURE_SECONDS = 120
ANOTHER_KEY = "A stored secret was saved under another RUNJURY_SECRET_KEY. Enter it again, or restore that key."


class Keyring:
    """Seals and signs with one key. While that is being rotated, it also accepts what the `other` has made."""

    def __init__(self, secret_key: str, other: str | None = None) -> None:
        self._secret_key = secret_key.encode()
        self.each = [Keyring(secret_key), Keyring(other)] if other else [self]
        """A keyring for each key alone, the present one first."""

    def mac(self, purpose: str, data: bytes = b"") -> bytes:
        return hmac.digest(self._secret_key, purpose.encode() + b"\0" + data, "sha256")

    def macs(self, purpose: str, data: bytes = b"") -> list[bytes]:
        """`mac`, and then any other that a process may have made for the same data."""
        return [keyring.mac(purpose, data) for keyring in self.each]

    @cached_property
    def _fernet(self) -> "Fernet":
        from cryptography.fernet import Fernet

        return Fernet(base64.urlsafe_b64encode(self.mac("sealing")))

    def seal(self, text: str) -> str:
        return self._fernet.encrypt(text.encode()).decode()

    def unseal(self, sealed: str) -> str:
        from cryptography.fernet import InvalidToken

        for keyring in self.each:
            with suppress(InvalidToken):
                return keyring._fernet.decrypt(sealed).decode()
        raise Refused(409, ANOTHER_KEY)

    @cached_property
    def _siv(self) -> "AESSIV":
        from cryptography.hazmat.primitives.ciphers.aead import AESSIV

        return AESSIV(self.mac("sealing alike"))

    def seal_alike(self, text: str, owner: str) -> str:
        """The same text and owner always give the same result (RFC 5297)."""
        return base64.urlsafe_b64encode(self._siv.encrypt(text.encode(), [owner.encode()])).decode()

    def unseal_alike(self, sealed: str, owner: str) -> str | None:
        """None for what was sealed under another key, or for another owner."""
        from cryptography.exceptions import InvalidTag

        try:
            return self.unseal_bytes(base64.urlsafe_b64decode(sealed), [owner.encode()]).decode()
        except (InvalidTag, ValueError):
            return None

    def seal_bytes(self, content: bytes) -> bytes:
        return self._siv.encrypt(content, None)

    def unseal_bytes(self, sealed: bytes, owners: list[bytes] | None = None) -> bytes:
        """Raises InvalidTag for what was sealed under another key."""
        from cryptography.exceptions import InvalidTag

        for keyring in self.each:
            with suppress(InvalidTag):
                return keyring._siv.decrypt(sealed, owners)
        raise InvalidTag

    def sign(self, caller: Caller, method: str, target: str) -> str:
        """A header value that is good for this one route, for a short time."""
        claim = base64.urlsafe_b64encode(caller.model_dump_json().encode()).decode()
        expiry = str(int(time.time()) + SIGNATURE_SECONDS)
        return f"{claim}.{expiry}.{self._signature(claim, expiry, method, target)}"

    def verify(self, header: str, method: str, target: str) -> Caller:
        claim, expiry, signature = [*header.split(".", 2), "", ""][:3]
        accepted = (keyring._signature(claim, expiry, method, target) for keyring in self.each)
        genuine = any(hmac.compare_digest(signature.encode(), one.encode()) for one in accepted)
        if not genuine or int(expiry) < time.time():
            raise Refused(401, "This service answers only calls that the gateway or another service has signed.")
        return Caller.model_validate_json(base64.urlsafe_b64decode(claim))

    def _signature(self, claim: str, expiry: str, method: str, target: str) -> str:
        return self.mac("signing", json.dumps([claim, expiry, method, target.partition("?")[0]]).encode()).hex()


def keyring_of(settings: Settings, own_key: Callable[[], str] | None = None) -> Keyring:
    """`own_key` gives a data folder's, for when the settings have none. Raises SetupError."""
    key = own_key() if own_key and not settings.secret_key else settings.require("secret_key")
    return Keyring(key, settings.require("other_secret_key") if settings.other_secret_key else None)
