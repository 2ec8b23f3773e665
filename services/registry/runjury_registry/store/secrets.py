"""Secrets that belong to an address."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, SecretStr

from runjury_base.problems import Refused, invalid_field
from runjury_kit.keyring import Keyring


def to_store(keyring: Keyring, spec: BaseModel, field: str, stored: str | None, moved: str | None) -> str | None:
    """The sealed secret after a save, which is `stored` itself when nothing changed.

    `moved` names the address field if that changed. A stored secret never follows its address, since whoever may
    edit the address could then read the secret from their own server.
    """
    if field not in spec.model_fields_set:
        if stored and moved:
            raise invalid_field(field, f"must be entered again when {moved} changes; null removes it")
        return stored
    given: SecretStr | Mapping[str, SecretStr] | None = getattr(spec, field)
    if not given:
        return None
    plain = json.dumps(given, default=SecretStr.get_secret_value, sort_keys=True)
    try:
        return stored if stored and keyring.unseal(stored) == plain else keyring.seal(plain)
    except Refused:
        # It was sealed under an earlier secret key, and entering it again is the cure.
        return keyring.seal(plain)


def reveal(keyring: Keyring, sealed: str | None) -> Any:
    return json.loads(keyring.unseal(sealed)) if sealed else None
