"""pydantic-ai's messages, as `all_messages_json()` writes them, read into OpenAI's chat form."""

from collections.abc import Sequence
from typing import Any, Final

from runjury_base.documents import JsonObject
from runjury_base.text import as_text, text_or_empty
from runjury_models.chat.choice import as_object, objects_in

_OUTPUT_ACCEPTED: Final = "Final result processed."
"""What pydantic-ai answers to the call that holds an agent's structured output."""
_CALLS: Final = ("tool-call", "builtin-tool-call")
_RETRIES: Final = ("retry-prompt", "retry-feedback")


def is_pydantic_ai_message(value: object) -> bool:
    return isinstance(value, dict) and value.get("kind") in ("request", "response") and "parts" in value


def read_pydantic_ai(messages: Sequence[Any]) -> list[JsonObject]:
    """The same conversation as chat messages. Raises ValueError for what is not such a message.

    Structured output is the assistant's answer, as JSON, and the call that carried it is no tool call.
    A reply that pydantic-ai sent back to the model for another try was never given, so its text is left out.
    """
    return [message for _, message in read_pydantic_ai_with_places(messages)]


def read_pydantic_ai_with_places(messages: Sequence[Any]) -> list[tuple[int, JsonObject]]:
    """As `read_pydantic_ai`, with the index of the message that each one came from."""
    if not all(map(is_pydantic_ai_message, messages)):
        raise ValueError("pydantic-ai's messages are mixed with messages of another form")
    reader = _HistoryReader(_output_tools(messages))
    for index, message in enumerate(messages):
        reader.read(index, message)
    return reader.read_so_far


def _output_tools(messages: Sequence[JsonObject]) -> set[str]:
    parts = (part for message in messages for part in objects_in(message, "parts"))
    return {str(part.get("tool_name")) for part in parts if _accepts_output(part)}


def _accepts_output(part: JsonObject) -> bool:
    return part.get("part_kind") == "tool-return" and part.get("content") == _OUTPUT_ACCEPTED


class _HistoryReader:
    def __init__(self, output_tools: set[str]) -> None:
        self.read_so_far: list[tuple[int, JsonObject]] = []
        self._output_tools = output_tools
        self._index = 0
        self._instructions: object = None
        self._run: object = None
        self._reply: JsonObject = {}
        """The last chat message of the newest response."""
        self._outputs: dict[str, tuple[int, JsonObject]] = {}
        """By its call's id, each structured output that the newest response proposed."""

    def read(self, index: int, message: JsonObject) -> None:
        self._index = index
        if message["kind"] == "request":
            self._read_request(message)
        else:
            self._read_response(message)

    def _add(self, message: JsonObject) -> JsonObject:
        self.read_so_far.append((self._index, message))
        return message

    def _read_request(self, request: JsonObject) -> None:
        parts = objects_in(request, "parts")
        results = [self._add(_result(part)) for part in parts if self._is_result(part)]
        for part in parts:
            if _accepts_output(part):
                self._give_output(part)
            elif part.get("part_kind") in _RETRIES and not part.get("tool_name"):
                self._withdraw_text()
        if (instructions := request.get("instructions")) and instructions != self._instructions:
            self._instructions = instructions
            self._add({"role": "system", "content": instructions})
        # A tool can hand the model more than its result. That has the form of a user's prompt, within the same run.
        from_a_tool = results and request.get("run_id") == self._run and not any(map(_accepts_output, parts))
        for part in parts:
            kind = part.get("part_kind")
            if kind == "system-prompt":
                self._add({"role": "system", "content": part.get("content")})
            elif kind == "user-prompt" and from_a_tool:
                results[-1]["content"] = _with_more(results[-1]["content"], part.get("content"))
            elif kind == "user-prompt":
                self._add({"role": "user", "content": _content(part.get("content"))})
            elif kind == "speech":
                self._add({"role": "user", "content": part.get("transcript") or ""})

    def _is_result(self, part: JsonObject) -> bool:
        name = part.get("tool_name")
        answers_a_call = part.get("part_kind") in ("tool-return", "retry-prompt") and bool(name)
        return answers_a_call and str(name) not in self._output_tools

    def _give_output(self, accepted: JsonObject) -> None:
        if output := self._outputs.pop(str(accepted.get("tool_call_id")), None):
            self.read_so_far.append(output)

    def _withdraw_text(self) -> None:
        self._reply["content"] = ""

    def _read_response(self, response: JsonObject) -> None:
        self._run = response.get("run_id")
        self._outputs = {}
        texts: list[str] = []
        calls: list[JsonObject] = []
        for part in objects_in(response, "parts"):
            kind = part.get("part_kind")
            if kind in ("text", "speech"):
                texts.append(text_or_empty(part.get("content", part.get("transcript"))))
            elif kind in _CALLS and str(part.get("tool_name")) in self._output_tools:
                answer = _assistant(text_or_empty(part.get("args")), [])
                self._outputs[str(part.get("tool_call_id"))] = (self._index, answer)
            elif kind in _CALLS:
                calls.append(_call(part))
            elif kind == "builtin-tool-return":
                # The provider ran the tool, and the model went on within the same response.
                self._add(_assistant("".join(texts), calls))
                self._add(_result(part))
                texts = []
                calls = []
        self._reply = self._add(_assistant("".join(texts), calls))
        if self._outputs and not calls:
            self._withdraw_text()
        if response.get("state") in ("incomplete", "interrupted") or response.get("finish_reason") == "error":
            self._reply["finish_reason"] = "interrupted"
        elif finish_reason := response.get("finish_reason"):
            self._reply["finish_reason"] = finish_reason


def _assistant(text: str, calls: list[JsonObject]) -> JsonObject:
    return {"role": "assistant", "content": text, "tool_calls": calls}


def _call(part: JsonObject) -> JsonObject:
    function = {"name": part.get("tool_name"), "arguments": text_or_empty(part.get("args"))}
    return {"id": part.get("tool_call_id"), "type": "function", "function": function}


def _result(part: JsonObject) -> JsonObject:
    message = {"role": "tool", "tool_call_id": part.get("tool_call_id"), "content": part.get("content")}
    if part.get("part_kind") == "retry-prompt" or part.get("outcome", "success") != "success":
        return {**message, "content": text_or_empty(part.get("content")), "status": "error"}
    return message


def _with_more(result: object, content: object) -> str:
    parts = _content(content)
    texts = [parts] if isinstance(parts, str) else [part["text"] for part in parts if part["type"] == "text"]
    return "\n".join([as_text(result), *texts])


def _content(content: object) -> str | list[JsonObject]:
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        raise ValueError("a user's prompt is neither text nor a list")
    return [part for item in content if (part := _content_part(item))]


def _content_part(item: object) -> JsonObject | None:
    if isinstance(item, str):
        return {"type": "text", "text": item}
    item = as_object(item, "a part of a user's prompt")
    kind = str(item.get("kind"))
    if kind == "cache-point":
        return None
    if kind in ("text-content", "structured-content"):
        return {"type": "text", "text": text_or_empty(item.get("content"))}
    if kind == "binary":
        address = f"data:{item.get('media_type')};base64,{item.get('data')}"
        if address.startswith("data:image"):
            return {"type": "image_url", "image_url": {"url": address}}
        return {"type": "file", "file": {"file_data": address}}
    if kind == "image-url":
        return {"type": "image_url", "image_url": {"url": item.get("url")}}
    return {"type": "file", "file": {"file_id": item.get("url") or item.get("file_id") or kind}}
