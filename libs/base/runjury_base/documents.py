"""The two kinds of document, a page of them, and the field types that they share."""

import json
import math
import re
from collections.abc import Callable
from typing import Annotated, Any, Generic, TypeVar
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    SecretStr,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WithJsonSchema,
    WrapValidator,
)

from runjury_base.text import WrittenNumber


class Spec(BaseModel):
    """Written by a user, so an unknown field is a mistake and is refused."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False, hide_input_in_errors=True
    )


class Record(BaseModel):
    """Written by Runjury. An unknown field comes from a newer release and is ignored."""

    model_config = ConfigDict(frozen=True, defer_build=True, hide_input_in_errors=True)


def empty(kind: type[list[Any] | dict[Any, Any]]) -> Any:
    """As the default `[]` or `{}`, for a record that every turn makes. Pydantic would deep-copy those each time."""
    return Field(default_factory=kind, json_schema_extra={"default": kind()})


def _as_typed(value: object) -> object:
    if isinstance(value, str):
        return value
    if isinstance(value, WrittenNumber):
        return value.text
    return json.dumps(value) if isinstance(value, bool | int | float) else value


def _identifier(value: str) -> str:
    if not re.fullmatch(IDENTIFIER_PATTERN, value):
        raise ValueError("use at most 64 lower-case letters, digits, - and _, starting with a letter or digit")
    return value


def _value(value: object) -> object:
    if isinstance(value, WrittenNumber):
        return value.text
    if isinstance(value, str | bool | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise ValueError("must be text, a number, true or false")


def _not_a_flag(value: object, handler: ValidatorFunctionWrapHandler) -> object:
    if isinstance(value, bool):
        raise ValueError("must be a number")
    return handler(value)


def pattern_in_words(message: str) -> WrapValidator:
    """Follows a `Field` with a pattern in an `Annotated`, so that a refusal says what is wanted, not the pattern."""

    def validate(value: object, handler: ValidatorFunctionWrapHandler) -> object:
        try:
            return handler(value)
        except ValidationError as failure:
            if failure.errors()[0]["type"] == "string_pattern_mismatch":
                raise ValueError(message) from None
            raise

    return WrapValidator(validate)


def _url(value: str) -> str:
    parts = urlsplit(value)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or re.search(r"\s", parts.netloc):
        raise ValueError("must be an address that starts with http:// or https://")
    if "@" in parts.netloc:
        raise ValueError("must not hold a user name or password: put credentials in a header, where they stay secret")
    return value


def _header_name(value: str) -> str:
    if not re.fullmatch(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+", value):
        raise ValueError("is not a valid header name")
    return value


def _header_value(value: SecretStr) -> SecretStr:
    # A key read from a file ends in a line break more often than not.
    text = value.get_secret_value().strip()
    if not text.isprintable():
        raise ValueError("must not hold line breaks or control characters")
    return SecretStr(text)


IDENTIFIER_PATTERN = r"^[a-z0-9][a-z0-9_-]{0,63}$"

AS_TYPED = BeforeValidator(_as_typed, json_schema_input_type=str | float | bool)
"""Reads `14`, `1.50` and `true` as that very text. It goes last in an `Annotated`, after any length rule."""

Text = Annotated[str, AS_TYPED]
FilledText = Annotated[str, Field(min_length=1), AS_TYPED]
Label = Annotated[str, Field(min_length=1, max_length=200), AS_TYPED]
Description = Annotated[str, Field(max_length=5000), AS_TYPED]
Identifier = Annotated[
    str,
    AfterValidator(_identifier),
    BeforeValidator(_as_typed),
    WithJsonSchema({"type": "string", "pattern": IDENTIFIER_PATTERN}),
]
Value = Annotated[str | bool | int | float, PlainValidator(_value, json_schema_input_type=str | bool | float)]
Share = Annotated[float, Field(ge=0, le=1), WrapValidator(_not_a_flag)]
Percent = Annotated[float, Field(ge=0, le=100), WrapValidator(_not_a_flag)]
Count = Annotated[int, Field(ge=1, le=2**31 - 1), WrapValidator(_not_a_flag)]
Url = Annotated[str, Field(max_length=2000), AfterValidator(_url)]
Secret = Annotated[SecretStr, AfterValidator(_header_value), BeforeValidator(_as_typed)]
SecretHeaders = dict[Annotated[str, AfterValidator(_header_name)], Secret]
JsonObject = dict[str, Any]


Item = TypeVar("Item")


class Page(Record, Generic[Item]):
    items: list[Item]
    next: str | None = None
    """Pass it as `cursor` for the following page. Null on the last."""

    def only(self, is_wanted: Callable[[Item], bool]) -> "Page[Item]":
        """For a list in which all that is not wanted comes last, so that it ends at the first such item."""
        wanted = list(filter(is_wanted, self.items))
        return self if len(wanted) == len(self.items) else Page(items=wanted)
