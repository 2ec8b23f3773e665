"""The text in a message of OpenAI's form. An unknown part or field is read too: a model may be shown it."""

import json
import re
from base64 import b64decode, b64encode
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from runjury_base.documents import JsonObject
from runjury_base.text import as_text, clean_text

_NOT_TEXT = {
    *("role", "type", "media_type", "mime_type", "modality", "format", "detail", "cache_control"),
    *("id", "tool_call_id", "tool_use_id", "file_id", "signature", "thought_signature"),
    *("call_id", "encrypted_content", "encrypted_index"),
}
"""Fields that steer a provider. Their random letters and digits would match a pattern by chance."""
_RESULTS = ("tool_result", "tool_call_response")
_NOT_ATTACHED = {"text", "input_text", "output_text", "refusal", *_RESULTS}
_PICTURES = ("image", "image_url", "input_image")
_DOCUMENT_FIELDS = ("file_data", "document_url")
"""OpenRouter and Mistral take a file's address there, as well as the file."""
_ADDRESS = re.compile(r"\s*[a-z][a-z0-9]{1,9}://\S+\s*", re.IGNORECASE)
_ANY_JSON = ("arguments", "input", "response", "result")
"""Their keys and numbers are text too."""
_MEDIA = ("image", "audio", "video")
_DATA_URL = re.compile(r"data:([\w.+-]+/[\w.+-]+)?((?:;[\w.+=-]{1,100}){0,10}),")
_SHORTEST_FILE = 64
"""Fewer characters may be words that only happen to be valid Base64."""


def readings_of(message: JsonObject) -> list[str]:
    """First the content with each part on a line, then any other way in which a model may get the message's text."""
    parts = list(_texts(message.get("content")))
    beside = _texts({field: value for field, value in message.items() if field != "content"})
    # Some providers run the parts together.
    return list(dict.fromkeys(["\n".join(parts), "".join(parts), *parts, *beside]))


def content_of(message: JsonObject) -> str:
    """The message as a turn records it and a judge reads it: every part that holds text, each on a line."""
    return "\n".join(_texts(message.get("content")))


def attachments_of(content: object) -> list[str]:
    """The text of each part that is no plain text, such as a document."""
    return [text for part in _attached(content) if (text := "\n".join(_texts(part)))]


def unread_of(content: object) -> list[str]:
    """The media types of the parts that hold a picture, a sound or a file which is no text."""
    within_results = (part for result in result_parts(content) for part in _attached(result.get("content")))
    return list(dict.fromkeys(filter(None, map(_unread, [*_attached(content), *within_results]))))


def without_pictures(media_types: Iterable[str]) -> list[str]:
    """A picture is not taken for a text, or no agent with a rule on its input could be sent one."""
    return [media_type for media_type in media_types if not media_type.startswith("image")]


def without_files(value: Any) -> Any:
    """Messages or their parts, with a note in place of the data of each picture, sound or file which is no text."""
    if isinstance(value, list):
        return [without_files(member) for member in value]
    if not isinstance(value, dict):
        return value
    return {
        field: _note_of(member)
        if _holds_a_file(value, field) and _file_text(member, value) is None
        else without_files(member)
        for field, member in value.items()
    }


def _note_of(data: str) -> str:
    start = url[0] if (url := _DATA_URL.match(data)) else ""
    return f"{start}[{len(data) - len(start):,} characters left out]"


def results_among(content: object) -> list[str]:
    """The text of each tool's result that is a part of the content, as Anthropic's form has it."""
    return ["\n".join(_texts(part)) for part in result_parts(content)]


def strings_of(value: Any) -> Iterator[str]:
    """Every string and key of a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for member in value:
            yield from strings_of(member)
    elif isinstance(value, dict):
        for key, member in value.items():
            yield key
            yield from strings_of(member)


def result_parts(content: object, types: Container[str] = _RESULTS) -> list[JsonObject]:
    parts = content if isinstance(content, list) else []
    return [part for part in parts if isinstance(part, dict) and part.get("type") in types]


def _attached(content: object) -> list[JsonObject]:
    parts = content if isinstance(content, list) else []
    return [part for part in parts if isinstance(part, dict) and str(part.get("type", "text")) not in _NOT_ATTACHED]


def _unread(part: JsonObject) -> str | None:
    kind = str(part.get("modality") or part.get("type"))
    holders = [part, *(member for member in part.values() if isinstance(member, dict))]
    # Some providers take any file as the address of a picture.
    urls = (holder.get(field) for holder in holders for field in ("url", "image_url"))
    declared = [found[1] for url in urls if isinstance(url, str) and (found := _DATA_URL.match(url)) and found[1]]
    if medium := next((medium for medium in _MEDIA if medium in [*declared, kind][0]), None):
        return medium
    for holder in holders:
        media_type = str(holder.get("media_type") or holder.get("mime_type") or "file")[:100]
        if any(holder.get(field) for field in ("file_id", "file_url", "uri")) or holder.get("type") == "url":
            return media_type
        for field, data in holder.items():
            if field in _DOCUMENT_FIELDS and isinstance(data, str) and _ADDRESS.fullmatch(data):
                return media_type
            if _holds_a_file(holder, field) and _file_text(data, holder) is None:
                url = _DATA_URL.match(data)
                return url[1][:100] if url and url[1] else media_type
    return None


def _holds_a_file(holder: JsonObject, field: str) -> bool:
    if not isinstance(holder[field], str) or holder.get("type") == "text":
        return False
    is_a_blob = field == "content" and holder.get("type") == "blob"
    return is_a_blob or field in ("data", "url", "image_url", *_DOCUMENT_FIELDS)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str) and value:
        yield value
    elif isinstance(value, list):
        for member in value:
            yield from _texts(member)
    elif isinstance(value, dict) and value.get("type") in _PICTURES:
        # The provider fetches a picture, and its model is never shown the address.
        yield from (text for text in _field_texts(value) if not _ADDRESS.fullmatch(text))
    elif isinstance(value, dict):
        yield from _field_texts(value)


def _field_texts(holder: JsonObject) -> Iterator[str]:
    for field, member in holder.items():
        if field in ("arguments", "input") and member:
            yield member if isinstance(member, str) else json.dumps(member, ensure_ascii=False)
        elif _holds_a_file(holder, field):
            yield from _texts(_file_text(member, holder))
        elif field not in _NOT_TEXT:
            yield from _texts(member)


def with_texts(value: Any, rewrite: Callable[[str], str]) -> Any:
    """A copy in which each text that a check reads is rewritten, also in an encoded file. JSON must stay JSON."""
    if isinstance(value, str):
        return value and rewrite(value)
    if isinstance(value, list):
        return [with_texts(member, rewrite) for member in value]
    if isinstance(value, dict):
        return {field: _field_with_texts(value, field, rewrite) for field in value}
    return value


def _field_with_texts(holder: JsonObject, field: str, rewrite: Callable[[str], str]) -> Any:
    member = holder[field]
    if field in _NOT_TEXT or (holder.get("type") in _PICTURES and _is_an_address(member)):
        return member
    if field in _ANY_JSON and member and not isinstance(member, str):
        text = rewrite(as_text(member))
        with suppress(ValueError):
            return json.loads(text)
        return text
    if not _holds_a_file(holder, field):
        return with_texts(member, rewrite)
    if not (text := _file_text(member, holder) or "") or (rewritten := rewrite(text)) == text:
        return member
    if text == member:
        return rewritten
    start = f"data:{url[1] or 'text/plain'};base64," if (url := _DATA_URL.match(member)) else ""
    return start + b64encode(rewritten.removeprefix(f"{member}\n").encode()).decode()


def _is_an_address(member: object) -> bool:
    address = member.get("url") if isinstance(member, dict) else member
    return isinstance(address, str) and _ADDRESS.fullmatch(address) is not None


def _file_text(data: str, holder: JsonObject) -> str | None:
    """What a file says, if it is a text. Anything that is not an encoded file is read as it stands."""
    media_type = str(holder.get("media_type") or holder.get("mime_type") or "")
    encoded = data
    if url := _DATA_URL.match(data):
        media_type = url[1] or "text/plain"
        encoded = data[url.end() :]
        if not url[2].endswith(";base64"):
            return clean_text(unquote(encoded))
    if media_type.startswith(_MEDIA):
        return None
    encoded = "".join(encoded.split()).replace("-", "+").replace("_", "/").rstrip("=")
    try:
        content = b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        return data
    if content.startswith(b"%PDF-"):
        # Even one that is all ASCII may spell its words in any way.
        return None
    encoding = "utf-16" if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8"
    declared = bool(url) or holder.get("type") in ("base64", "blob")
    with suppress(UnicodeDecodeError):
        text = clean_text(content.decode(encoding, "replace" if media_type.startswith("text/") else "strict"))
        return text if declared or len(data) >= _SHORTEST_FILE else f"{data}\n{text}"
    is_file = declared or (len(data) >= _SHORTEST_FILE and " " not in data)
    return None if is_file else data
