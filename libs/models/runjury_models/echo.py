"""What a provider sends with a message and needs back with it: reasoning, and the signatures that vouch for it."""

from collections import defaultdict

from runjury_base.documents import JsonObject
from runjury_base.text import clean_json
from runjury_models.fragments import TextFragments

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
