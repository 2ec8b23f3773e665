"""Tells an endpoint's path that finds an empty list from one that leads to nothing, and suggests a better one."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from runjury_checks.transcripts import Unfound
from runjury_turns.agents.reported import looks_like_a_call

_USUAL_NAMES = {
    "tool_calls": {"toolcalls", "toolinvocations", "functioncalls", "calls"},
    "tool_searches": {"toolsearches", "searches"},
    "topics": {"topics", "topic", "intents", "intent"},
    "context": {"context", "contexts", "retrievedcontexts", "sources", "sourcedocuments", "documents", "passages"},
}
_LITERAL = re.compile(r"`[^`]*`|'[^']*'")
_NAME = re.compile(r'"([^"]*)"|([A-Za-z_]\w*+)(?!\s*\()')
_EMPTY_BY_DEFAULT = re.compile(r"\|\|\s*`\s*\[\s*\]\s*`")
_MOST_SHOWN_CHARACTERS = 200


class _ReplyMember(NamedTuple):
    """A key of an object anywhere in a reply."""

    within: "_ReplyMember | None"
    lists: int
    """How many lists lie between it and the member that it is within."""
    key: str
    value: Any

    @property
    def path(self) -> str:
        name = self.key if self.key.isidentifier() and self.key.isascii() else json.dumps(self.key)
        before = (self.within.path if self.within else "") + "[]" * self.lists
        return f"{before}.{name}" if before else name


def why_unfound(field: str, path: str, search: Callable[[Any], Any], reply: Any) -> Unfound | None:
    """For a path from which nothing was read. None if the reply itself says that there was nothing."""
    found = search(reply)
    names = [quoted or plain for quoted, plain in _NAME.findall(_LITERAL.sub("", path))]
    if found:
        # Messages without calls, unless they hold some under a key that is not read.
        unread = next(filter(_holds_calls, _members(found)), None) if field == "tool_calls" else None
        return unread and _unfound(field, path, path + unread.path, elsewhere=True)
    if _EMPTY_BY_DEFAULT.search(path):
        return None
    members = list(_members(reply))
    if search(_nulls_as_lists(reply)) is not None and _ends_at_an_empty_value(names, members):
        return None
    filled = [member for member in members if member.value]
    last = _squeezed(names[-1]) if names else None
    if respelled := next((member for member in filled if _squeezed(member.key) == last), None):
        return _unfound(field, path, respelled.path, elsewhere=True)
    likely = [member for member in filled if field == "tool_calls" and _holds_calls(member)]
    likely += (member for member in members if _squeezed(member.key) in {last, *_USUAL_NAMES[field]})
    return _unfound(field, path, likely[0].path if likely else None, elsewhere=False)


def unread_topics(reply: Any) -> Unfound | None:
    """For an endpoint without a topics path. Most have no topics, but this reply seems to name some."""
    # What is in no list is in no call's arguments and in no passage.
    members = [member for member in _members(reply, in_lists=False) if _topics_in(member)]
    if not members:
        return None
    path = members[0].path[:_MOST_SHOWN_CHARACTERS]
    reason = f"The endpoint has no topics path, and its reply seems to name topics. Set `topics: {path}` on it."
    return Unfound(reason=reason, elsewhere=True, names=[name for member in members for name in _topics_in(member)])


def _topics_in(member: _ReplyMember) -> list[str]:
    if _squeezed(member.key) not in _USUAL_NAMES["topics"]:
        return []
    values = member.value if isinstance(member.value, list) else [member.value]
    return [value for value in values if value and isinstance(value, str)]


def _unfound(field: str, path: str, likely: str | None, *, elsewhere: bool) -> Unfound:
    path = path[:_MOST_SHOWN_CHARACTERS]
    if likely:
        advice = f"Did you mean `{likely[:_MOST_SHOWN_CHARACTERS]}`?"
    else:
        advice = f"If the service leaves it out when there are none, write {path} || `[]` as the path."
    reason = f"The endpoint's {field} path `{path}` finds nothing in its reply, so they are unknown. {advice}"
    return Unfound(reason=reason, elsewhere=elsewhere)


def _ends_at_an_empty_value(names: list[str], members: list[_ReplyMember]) -> bool:
    """A projection such as `sources[].text` also gives an empty list when no source has that key."""
    for name in names:
        values = [member.value for member in members if member.key == name]
        if not any(values):
            return bool(values)
    return True


def _members(
    value: Any, within: _ReplyMember | None = None, lists: int = 0, *, in_lists: bool = True
) -> Iterator[_ReplyMember]:
    if isinstance(value, list) and in_lists:
        for item in value:
            yield from _members(item, within, lists + 1)
    elif isinstance(value, dict):
        for key, inner in value.items():
            member = _ReplyMember(within, lists, key, inner)
            yield member
            yield from _members(inner, member, in_lists=in_lists)


def _holds_calls(member: _ReplyMember) -> bool:
    return isinstance(member.value, list) and any(map(looks_like_a_call, member.value))


def _nulls_as_lists(value: Any) -> Any:
    """JMESPath gives null both for a key that is null and for one that is not there."""
    if isinstance(value, dict):
        return {key: _nulls_as_lists(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_nulls_as_lists(item) for item in value]
    return [] if value is None else value


def _squeezed(name: str) -> str:
    return name.replace("_", "").replace("-", "").lower()
