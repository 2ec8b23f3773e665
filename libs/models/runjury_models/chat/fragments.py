"""Puts together what a stream sends in fragments: text, tool calls, and the fields that a provider needs back."""

import json
from collections import defaultdict
from dataclasses import dataclass, field

from runjury_base.documents import JsonObject
from runjury_base.text import clean_json, clean_text
from runjury_checks.transcripts import ToolCall
from runjury_models.chat.messages import read_arguments

_MOST_EXTRA_LEVELS = 16


class TextFragments:
    """Cleans text as it comes. Half of a surrogate pair is held until the next fragment brings the other half."""

    def __init__(self) -> None:
        self._released: list[str] = []
        self._held = ""

    def add(self, fragment: str) -> str:
        """Returns the clean text that this fragment adds."""
        if not fragment:
            return ""
        text = self._held + fragment
        self._held = ""
        if not text.isascii():
            text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
            if "\ud800" <= text[-1] <= "\udbff":
                self._held = text[-1]
                text = text[:-1]
        self._released.append(clean_text(text))
        return self._released[-1]

    def whole(self) -> str:
        return "".join(self._released) + self.rest()

    def rest(self) -> str:
        return clean_text(self._held)


@dataclass
class _PartialCall:
    id: str
    name: list[str] = field(default_factory=list)
    arguments: TextFragments = field(default_factory=TextFragments)
    last_character: str = ""
    extra_content: object = None
    custom: bool = False

    def as_written(self) -> JsonObject:
        name = "".join(self.name)
        arguments = self.arguments.whole()
        extra = {"extra_content": self.extra_content} if self.extra_content else {}
        if self.custom:
            return {"id": self.id, "type": "custom", "custom": {"name": name, "input": arguments}, **extra}
        return {"id": self.id, "type": "function", "function": {"name": name, "arguments": arguments or "{}"}, **extra}


class CallFragments:
    """Tells calls apart by `index`, and by id and name where a provider omits the index or always sends 0."""

    def __init__(self) -> None:
        self._calls: list[_PartialCall] = []
        self._latest: dict[int | str, _PartialCall] = {}

    def add(self, fragment: JsonObject, function: JsonObject, *, streamed: bool) -> None:
        index = fragment["index"] if isinstance(fragment.get("index"), int) else None
        call_id = clean_text(str(fragment.get("id") or ""))
        name = clean_text(str(function.get("name") or ""))
        given = function.get("arguments")
        arguments = given or ""
        if not isinstance(given, str | None):
            arguments = json.dumps(given)
        call = self._continued(index, call_id, name, arguments) if streamed else None
        if call is None:
            call = _PartialCall(call_id)
            self._calls.append(call)
        call.id = call.id or call_id
        self._latest[call.id if index is None else index] = call
        if name and call.name != [name]:
            call.name.append(name)
        call.arguments.add(arguments)
        call.custom = call.custom or bool(fragment.get("custom"))
        if "extra_content" in fragment:
            call.extra_content = clean_json(fragment["extra_content"], _MOST_EXTRA_LEVELS)
        call.last_character = arguments.rstrip()[-1:] or call.last_character

    @property
    def has_nameless_call(self) -> bool:
        return not all(call.name for call in self._calls)

    def whole(self, max_depth: int) -> list[ToolCall]:
        return [
            ToolCall(
                id=call.id or None,
                name="".join(call.name),
                arguments=read_arguments(call.arguments.whole(), max_depth),
            )
            for call in self._calls
            if call.name
        ]

    def as_written(self) -> list[JsonObject]:
        """In OpenAI's form, with the arguments unparsed. Some providers need `extra_content` sent back to them."""
        return [call.as_written() for call in self._calls if call.name]

    def _continued(self, index: int | None, call_id: str, name: str, arguments: str) -> _PartialCall | None:
        """The call that a fragment belongs to, or None if it starts one. Only a fragment with a name can do that."""
        if index is not None:
            call = self._latest.get(index)
        elif call_id and call_id in self._latest:
            call = self._latest[call_id]
        else:
            return self._calls[-1] if self._calls and not name else None
        if call and name:
            other_id = call_id and call.id and call_id != call.id
            other_object = call.last_character == "}" and arguments.startswith("{")
            return None if other_id or other_object else call
        return call


_TEXTS = ("reasoning_content", "reasoning")
ECHOED_FIELDS = (*_TEXTS, "reasoning_details", "extra_content")
_GROWING_DETAILS = {"reasoning.text": "text", "reasoning.summary": "summary"}


class EchoFragments:
    """Puts a streamed message's fields together as the whole message would have had them."""

    def __init__(self, max_depth: int) -> None:
        self._max_depth = max_depth
        self._texts: defaultdict[str, TextFragments] = defaultdict(TextFragments)
        self._notes: JsonObject = {}
        self._details: list[tuple[JsonObject, TextFragments]] = []

    def add(self, message: JsonObject, *, streamed: bool) -> None:
        for name in _TEXTS:
            # DeepSeek needs the field back even when it is empty.
            if isinstance(text := message.get(name), str):
                self._texts[name].add(text)
        if note := message.get("extra_content"):
            self._notes["extra_content"] = clean_json(note, self._max_depth)
        if isinstance(details := message.get("reasoning_details"), list):
            for detail in details:
                if isinstance(detail, dict):
                    self._add_detail(detail, streamed)

    def whole(self) -> JsonObject:
        echo: JsonObject = {name: text.whole() for name, text in self._texts.items()}
        if self._details:
            echo["reasoning_details"] = [_whole_detail(*detail) for detail in self._details]
        return echo | self._notes

    def _add_detail(self, detail: JsonObject, streamed: bool) -> None:
        """OpenRouter streams a block of reasoning as many details, of which the last has the signature."""
        growing = _GROWING_DETAILS.get(str(detail.get("type")))
        cleaned = clean_json(detail, self._max_depth)
        if streamed and growing and self._continues(detail):
            fields, text = self._details[-1]
            fields.update({name: value for name, value in cleaned.items() if value})
        else:
            text = TextFragments()
            self._details.append((cleaned, text))
        if growing and isinstance(fragment := detail.get(growing), str):
            text.add(fragment)

    def _continues(self, detail: JsonObject) -> bool:
        if not self._details:
            return False
        last, _ = self._details[-1]
        return not last.get("signature") and all(last.get(name) == detail.get(name) for name in ("type", "index"))


def reasoning_texts(echo: JsonObject) -> list[str]:
    """The reasoning in each of the fields that can hold some. They mostly repeat one another."""
    details = (detail.get(name) for detail in echo.get("reasoning_details", ()) for name in _GROWING_DETAILS.values())
    return [text for text in (*map(echo.get, _TEXTS), *details) if isinstance(text, str)]


def _whole_detail(fields: JsonObject, fragments: TextFragments) -> JsonObject:
    text = fragments.whole()
    return {**fields, _GROWING_DETAILS[fields["type"]]: text} if text else fields
