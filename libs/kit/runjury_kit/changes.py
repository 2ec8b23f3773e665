"""What differs between two states of a document, in a form that the audit log may keep."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from runjury_contracts.access.audit import FieldChange

_QUOTED = {
    *("identifier", "name", "kind", "type", "mode", "where", "reads", "on_error", "protocol", "status"),
    *("model", "judge_model", "default_judge", "agents", "key", "run_as", "cron", "time_zone"),
    *("role", "scopes", "capabilities", "emails", "disabled_kinds", "issuer", "viewer_domains"),
}
"""The only fields whose text is kept. Any other may hold a secret, or words from a conversation."""
_IGNORED = {"id", "created_at", "signed_in_at", "revoked_at", "ended_at", "warnings", "next_times", "last_tick"}
_LONGEST = 500


def changes_between(
    before: BaseModel | Mapping[str, Any] | None, after: BaseModel | Mapping[str, Any]
) -> list[FieldChange]:
    """With no `before`, the settings that a new thing has."""
    if before is None:
        given = {name: value for name, value in dict(after).items() if value}
        found = _in_fields([], {}, given)
        return [FieldChange(field=one.field, after=one.added or one.after) for one in found if one.added or one.after]
    return list(_in_fields([], dict(before), dict(after)))


def _in_fields(path: list[str], before: dict[str, Any], after: dict[str, Any]) -> Iterator[FieldChange]:
    for name in after | before:
        if name not in _IGNORED and before.get(name) != after.get(name):
            yield from _in_value([*path, name], before.get(name), after.get(name))


def _in_value(path: list[str], before: Any, after: Any) -> Iterator[FieldChange]:
    # A plain dictionary is not looked into, since its keys are somebody's text too.
    given = [value for value in (before, after) if value is not None]
    if all(isinstance(value, BaseModel) for value in given):
        yield from _in_fields(path, dict(before or {}), dict(after or {}))
    elif all(isinstance(value, list) and all(hasattr(one, "name") for one in value) for value in given):
        found = list(_in_named(path, {one.name: one for one in before or []}, {one.name: one for one in after or []}))
        # Only the order may differ, or one of two that have the same name.
        yield from found or [FieldChange(field=path)]
    elif path[-1] in _QUOTED and all(isinstance(value, list) for value in given):
        yield from _in_members(path, before or [], after or [])
    elif path[-1] in _QUOTED or all(isinstance(value, int | float) for value in given):
        yield FieldChange(field=path, before=_text(before), after=_text(after))
    else:
        yield FieldChange(field=path)


def _in_named(path: list[str], before: dict[Any, BaseModel], after: dict[Any, BaseModel]) -> Iterator[FieldChange]:
    yield from _in_members(path, list(before), list(after))
    for name in after:
        if name in before:
            yield from _in_fields([*path, _text(name)], dict(before[name]), dict(after[name]))


def _in_members(path: list[str], before: list[Any], after: list[Any]) -> Iterator[FieldChange]:
    added = sorted(map(_text, set(after) - set(before)))
    removed = sorted(map(_text, set(before) - set(after)))
    if added or removed:
        yield FieldChange(field=path, added=_text(", ".join(added)) or None, removed=_text(", ".join(removed)) or None)


def _text(value: object) -> str:
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "on" if value else "off"
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
