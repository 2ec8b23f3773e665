"""Callers on the vendors' own clients. Every reply and event must be valid for the client's own types."""

import json
from functools import cache
from types import SimpleNamespace

import openai
from pydantic import TypeAdapter

from tests.support.api import NO_TLS
from tests.support.chat import Chat, user
from tests.support.protocols import sealed


def caller_of(protocol, api, agent, stream=False):
    """Each has `Chat`'s `say`, which takes messages and tools in the chat form."""
    return {"chat": Chat, "responses": ResponsesCaller, "anthropic": MessagesCaller}[protocol](api, agent, stream)


def _anthropic():
    """It takes over a second to import, which would be spent wherever tests are collected."""
    import anthropic

    return anthropic


def errors_named(name):
    """The exceptions of that name of both clients."""
    return getattr(openai, name), getattr(_anthropic(), name)


@cache
def _adapter(shape):
    return TypeAdapter(shape)


def _said(parts, stamp, **fields):
    everything = json.dumps(parts, ensure_ascii=False, separators=(",", ":"))
    return SimpleNamespace(parts=parts, everything=everything, **stamp, **fields)


def _call(call_id, name, arguments):
    return SimpleNamespace(id=call_id, function=SimpleNamespace(name=name, arguments=arguments))


def _in_chat_form(messages):
    return [user(message) if isinstance(message, str) else message for message in messages]


class ResponsesCaller(Chat):
    def say(self, *messages, tools=(), stream=None, **options):
        """A message with a `type` is an item, and goes as it is."""
        items = [item for message in _in_chat_form(messages) for item in self._items(message)]
        if tools:
            options["tools"] = [{"type": tool["type"], **tool.get("function", tool)} for tool in tools]
        options = {"model": self.agent, "input": items, **options}
        if self.stream if stream is None else stream:
            events = [event.to_dict() for event in self.client.responses.create(**options, stream=True)]
            return self._read(self._last_of(events), events)
        reply = self.client.responses.create(**options).to_dict()
        return self._read(reply, [reply])

    @staticmethod
    def resent(said, result):
        """The output as the client would send it back, and a result for each call."""
        results = [{"type": "function_call_output", "call_id": made.id, "output": result} for made in said.calls]
        return [*said.reply["output"], *results]

    @staticmethod
    def _last_of(events):
        assert [event["sequence_number"] for event in events] == list(range(len(events)))
        for event in events:
            _adapter(openai.types.responses.ResponseStreamEvent).validate_python(event)
        reply = events[-1]["response"]
        done = {event["output_index"]: event["item"] for event in events if event["type"].endswith("output_item.done")}
        assert [done[index] for index in sorted(done)] == reply["output"]
        return reply

    @staticmethod
    def _read(document, parts):
        reply = openai.types.responses.Response.model_validate(document)
        streamed = "".join(part["delta"] for part in parts if part.get("type") == "response.output_text.delta")
        refusals = (part for item in reply.output if item.type == "message" for part in item.content)
        refusal = "".join(part.refusal for part in refusals if part.type == "refusal")
        assert len(parts) == 1 or refusal or streamed == reply.output_text
        return _said(
            parts,
            document["runjury"],
            reply=document,
            text=reply.output_text,
            refusal=refusal,
            reasoning="".join(part.text for item in reply.output if item.type == "reasoning" for part in item.summary),
            calls=[_call(one.call_id, one.name, one.arguments) for one in reply.output if one.type == "function_call"],
            ending=reply.incomplete_details.reason if reply.incomplete_details else reply.status,
        )

    @classmethod
    def _items(cls, message):
        if "type" in message:
            yield message
        elif message["role"] == "tool":
            yield {"type": "function_call_output", "call_id": message["tool_call_id"], "output": message["content"]}
        elif message["role"] != "assistant":
            content = message["content"]
            yield {**message, "content": content if isinstance(content, str) else list(map(cls._part, content))}
        else:
            if thought := message.get("reasoning_content"):
                summary = [{"type": "summary_text", "text": thought}]
                yield {"type": "reasoning", "id": "rs_0", "summary": summary, "encrypted_content": sealed(thought)}
            if text := message["content"]:
                parts = [{"type": "output_text", "text": text, "annotations": []}]
                yield {"type": "message", "id": "msg_0", "role": "assistant", "content": parts}
            for call in message.get("tool_calls", []):
                yield {"type": "function_call", "call_id": call["id"], **call["function"]}

    @staticmethod
    def _part(part):
        if part["type"] == "image_url":
            return {"type": "input_image", "image_url": part["image_url"]["url"]}
        return {"type": "input_file", **part["file"]} if part["type"] == "file" else {**part, "type": "input_text"}


class MessagesCaller(Chat):
    def __init__(self, api, agent, stream=False):
        self.api, self.agent, self.stream = api, agent, stream
        http = _anthropic().DefaultHttpxClient(verify=NO_TLS)
        self.client = _anthropic().Anthropic(base_url=api.url, api_key=api.key, timeout=60, http_client=http)

    def say(self, *messages, tools=(), stream=None, **options):
        messages = _in_chat_form(messages)
        instructing = [message for message in messages if message["role"] in ("system", "developer")]
        if instructing:
            options["system"] = [block for message in instructing for block in self._blocks(message["content"])]
        if tools:
            options["tools"] = [self._tool(tool) for tool in tools]
        sent = [self._message(message) for message in messages if message not in instructing]
        options = {"model": self.agent, "max_tokens": 500, "messages": sent, **options}
        if not (self.stream if stream is None else stream):
            reply = self.client.messages.create(**options).to_dict()
            return self._read(reply, [reply], reply["runjury"])
        raw = self.client.messages.create(**options, stream=True)
        events = []
        with _anthropic().MessageStream(self._noting(raw, events), _anthropic().NOT_GIVEN) as stream:
            reply = stream.get_final_message().to_dict(warnings=False)
        assert [event["type"] for event in events[-2:]] == ["message_delta", "message_stop"]
        return self._read(reply, events, events[-2]["runjury"])

    @staticmethod
    def resent(said, result):
        results = [{"type": "tool_result", "tool_use_id": made.id, "content": result} for made in said.calls]
        return [{"role": "assistant", "content": said.reply["content"]}, user(results)]

    @staticmethod
    def _noting(stream, events):
        """The client's own stream, whose events are also validated and kept."""

        class Noting:
            response = stream.response
            close = stream.close

            def __iter__(self):
                for event in stream:
                    events.append(event.to_dict())
                    _adapter(_anthropic().types.RawMessageStreamEvent).validate_python(events[-1])
                    yield event

        return Noting()

    @staticmethod
    def _read(document, parts, stamp):
        reply = _anthropic().types.Message.model_validate(document)
        uses = (block for block in reply.content if block.type == "tool_use")
        return _said(
            parts,
            stamp,
            reply=document,
            text="".join(block.text for block in reply.content if block.type == "text"),
            refusal=reply.stop_details.explanation if reply.stop_details else "",
            reasoning="".join(block.thinking for block in reply.content if block.type == "thinking"),
            calls=[_call(use.id, use.name, json.dumps(use.input)) for use in uses],
            ending=reply.stop_reason,
        )

    @staticmethod
    def _tool(tool):
        if function := tool.get("function"):
            return {"name": function["name"], "input_schema": function.get("parameters", {"type": "object"})}
        return tool

    @classmethod
    def _message(cls, message):
        blocks = cls._blocks(message["content"])
        if message["role"] == "tool":
            return user([{"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": blocks}])
        if thought := message.get("reasoning_content"):
            blocks.insert(0, {"type": "thinking", "thinking": thought, "signature": sealed(thought)})
        for call in message.get("tool_calls", []):
            given = json.loads(call["function"]["arguments"])
            blocks.append({"type": "tool_use", "id": call["id"], "name": call["function"]["name"], "input": given})
        return {"role": message["role"], "content": blocks}

    @staticmethod
    def _blocks(content):
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content or []
        return [_picture(block) if block["type"] == "image_url" else block for block in blocks]


def _picture(part):
    media_type, data = part["image_url"]["url"].removeprefix("data:").split(";base64,")
    return {"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}}
