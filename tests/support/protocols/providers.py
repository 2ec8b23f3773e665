"""Stand-ins for OpenAI's Responses and Anthropic's Messages. They refuse what the real ones refuse.

`speaking` puts one in front of a mock that speaks chat, so that one script serves every protocol.
"""

import json
import re
from dataclasses import replace
from urllib.parse import urlsplit

from aiohttp import web

from tests.support.mock_server import completion
from tests.support.protocols import opened, sealed


class Invalid(Exception):
    pass


def speaking(protocol, respond):
    """`respond` gets the request in the chat form, which is also left on the received one as `chat`."""

    def translating(received):
        if protocol == "chat":
            received.chat = received.body
            return respond(received)
        provider = _Responses if protocol == "responses" else _Messages
        try:
            _require(urlsplit(received.path).path.endswith(provider.route), "There is no such route.")
            for name in received.body.keys() - provider.fields:
                raise Invalid(f"Unknown parameter: '{name}'.")
            received.chat = provider.read(received)
        except Invalid as fault:
            return web.json_response(provider.error(str(fault)), status=400)
        reply = respond(replace(received, body=received.chat))
        if isinstance(reply, web.Response) and reply.status != 200:
            words = json.loads(reply.body)["error"]["message"]
            return web.json_response(provider.error(words), status=reply.status)
        whole, events = provider.write(_Said(reply), received.body)
        return named_events(*events) if received.body.get("stream") else whole

    return translating


def named_events(*events):
    lines = (f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return web.Response(body="".join(lines).encode(), content_type="text/event-stream")


def _require(condition, words):
    if not condition:
        raise Invalid(words)


class _Said:
    """The first choice of a chat reply, whole or streamed, with each text in the pieces that it came in."""

    def __init__(self, reply):
        self.reasoning, self.text, self.refusal, self.annotations, self.calls = [], [], [], [], []
        self.finish_reason, self.usage = "stop", {"prompt_tokens": 11, "completion_tokens": 7}
        if isinstance(reply, web.Response):
            documents = [json.loads(data) for data in re.findall(r"^data: (\{.*)$", reply.body.decode(), re.MULTILINE)]
        else:
            documents = [completion(reply) if isinstance(reply, str) else reply]
        for document in documents:
            self.usage = document.get("usage") or self.usage
            for choice in document["choices"][:1]:
                self.finish_reason = choice.get("finish_reason") or self.finish_reason
                self._add(choice.get("delta") or choice.get("message") or {})

    def _add(self, delta):
        for name, pieces in (("reasoning_content", self.reasoning), ("content", self.text), ("refusal", self.refusal)):
            pieces += filter(None, [delta.get(name)])
        self.annotations += (one["url_citation"] for one in delta.get("annotations", []))
        for call in delta.get("tool_calls") or []:
            if name := call["function"].get("name"):
                self.calls.append((call["id"], name, []))
            self.calls[-1][2].extend(filter(None, [call["function"].get("arguments")]))


def _call(call_id, name, arguments):
    return {"id": call_id, "type": "function", "function": {"name": name, "arguments": arguments}}


def _require_results(messages):
    asked = [call["id"] for message in messages for call in message.get("tool_calls", [])]
    answered = [message["tool_call_id"] for message in messages if message["role"] == "tool"]
    _require(sorted(asked) == sorted(answered), "Each call must have one result.")


def _content(parts):
    return parts[0]["text"] if len(parts) == 1 and parts[0]["type"] == "text" else parts


class _Responses:
    route = "/responses"
    fields = frozenset(
        [
            "model",
            "input",
            "stream",
            "store",
            "include",
            "user",
            "tools",
            "tool_choice",
            "parallel_tool_calls",
            "text",
            "reasoning",
            "max_output_tokens",
            "temperature",
            "top_p",
            "metadata",
            "truncation",
            "prompt_cache_key",
        ]
    )

    @staticmethod
    def error(words):
        return {"error": {"message": words, "type": "invalid_request_error", "param": None, "code": None}}

    @classmethod
    def read(cls, received):
        body = received.body
        messages = []
        follows_reasoning = False
        for item in body["input"]:
            kind = item.get("type", "message")
            _require("id" in item or not follows_reasoning, "Reasoning came without its required following item.")
            follows_reasoning = kind == "reasoning"
            if kind == "function_call_output":
                result = cls._parts(item["output"], "input_text")
                messages.append({"role": "tool", "tool_call_id": item["call_id"], "content": result})
            elif kind == "message" and item["role"] != "assistant":
                messages.append({"role": item["role"], "content": cls._parts(item["content"], "input_text")})
            else:
                if not messages or messages[-1]["role"] != "assistant":
                    messages.append({"role": "assistant", "content": None})
                cls._add_to(messages[-1], kind, item)
        _require_results(messages)
        functions = [tool for tool in body.get("tools", []) if tool["type"] == "function"]
        _require(all({"name", "strict"} <= tool.keys() for tool in functions), "Missing required parameter.")
        wanted = body.get("text", {}).get("format")
        _require(not wanted or wanted["type"] != "json_schema" or wanted.get("name"), "Missing text.format.name.")
        return {
            "messages": messages,
            "stream": body.get("stream"),
            "tools": [{"type": "function", "function": tool} for tool in functions],
            "max_tokens": body.get("max_output_tokens"),
            **({"response_format": {"type": "json_schema", "json_schema": wanted}} if wanted else {}),
        }

    @classmethod
    def _add_to(cls, reply, kind, item):
        if kind == "reasoning":
            _require(item.get("encrypted_content"), "Items are not persisted when `store` is set to false.")
            reply["reasoning_content"] = opened(item["encrypted_content"])
        elif kind == "function_call":
            _require(len(item["call_id"]) <= 64, "Invalid call_id: string too long.")
            reply.setdefault("tool_calls", []).append(_call(item["call_id"], item["name"], item["arguments"]))
        elif kind == "message":
            reply["content"] = cls._parts(item["content"], "output_text")

    @staticmethod
    def _parts(content, text_type):
        if isinstance(content, str):
            return content
        kinds = {part["type"] for part in content}
        _require(kinds <= {text_type, "input_image", "input_file", "refusal"}, f"Invalid value: {kinds}.")
        return _content([{"type": "text", "text": one["text"]} if "text" in one else one for one in content])

    @classmethod
    def write(cls, said, request):
        items = list(cls._items(said, request))
        reason = {"length": "max_output_tokens", "content_filter": "content_filter"}.get(said.finish_reason)
        read, written = said.usage["prompt_tokens"], said.usage["completion_tokens"]
        begun = {"id": "resp_1", "object": "response", "created_at": 1, "model": request["model"], "output": []}
        begun |= {"status": "in_progress", "parallel_tool_calls": True, "tool_choice": "auto"}
        begun |= {name: request[name] for name in ("text", "tools") if name in request}
        begun.setdefault("tools", [])
        whole = begun | {
            "status": "incomplete" if reason else "completed",
            "incomplete_details": reason and {"reason": reason},
            "output": [item for item, _, _ in items],
            "usage": {
                "input_tokens": read,
                "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
                "output_tokens": written,
                "output_tokens_details": {"reasoning_tokens": 0},
                "total_tokens": read + written,
            },
        }
        events = [("created", {"response": begun})]
        for index, (item, empty, inner) in enumerate(items):
            events.append(("output_item.added", {"output_index": index, "item": item | empty}))
            events += [(kind, {"output_index": index, "item_id": item["id"], **fields}) for kind, fields in inner]
            events.append(("output_item.done", {"output_index": index, "item": item}))
        events.append((whole["status"], {"response": whole}))
        return whole, [{"type": f"response.{kind}", "sequence_number": n, **f} for n, (kind, f) in enumerate(events)]

    @staticmethod
    def _items(said, request):
        """Each item, what it lacks at first, and the events between its start and its end."""
        if thought := "".join(said.reasoning):
            item = {"type": "reasoning", "id": "rs_1", "summary": [{"type": "summary_text", "text": thought}]}
            if "reasoning.encrypted_content" in request.get("include", []):
                item["encrypted_content"] = sealed(thought)
            start = ("reasoning_summary_part.added", {"summary_index": 0, "part": {"type": "summary_text", "text": ""}})
            deltas = [("reasoning_summary_text.delta", {"summary_index": 0, "delta": one}) for one in said.reasoning]
            yield item, {"summary": []}, [start, *deltas]
        if said.text or said.refusal:
            place = {"type": "url_citation", "url": "https://a.example", "start_index": 0, "end_index": 1}
            cited = [place | one for one in said.annotations]
            part = {"type": "output_text", "text": "".join(said.text), "annotations": cited}
            empty = {**part, "text": "", "annotations": []}
            inner = [("output_text.delta", {"delta": one, "logprobs": []}) for one in said.text]
            inner.append(("output_text.done", {"text": part["text"], "logprobs": []}))
            if said.refusal:
                part, empty = ({"type": "refusal", "refusal": text} for text in ("".join(said.refusal), ""))
                inner = [("refusal.delta", {"delta": one}) for one in said.refusal]
            inner = [("content_part.added", {"part": empty}), *inner, ("content_part.done", {"part": part})]
            item = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [part]}
            yield item, {"content": []}, [(kind, {"content_index": 0, **fields}) for kind, fields in inner]
        for call_id, name, pieces in said.calls:
            item = {"type": "function_call", "id": f"fc_{call_id}", "call_id": call_id, "name": name}
            deltas = [("function_call_arguments.delta", {"delta": one}) for one in pieces]
            yield {**item, "arguments": "".join(pieces), "status": "completed"}, {"arguments": ""}, deltas


class _Messages:
    route = "/v1/messages"
    fields = frozenset(
        [
            "model",
            "messages",
            "system",
            "max_tokens",
            "stream",
            "metadata",
            "tools",
            "tool_choice",
            "output_config",
            "stop_sequences",
            "thinking",
            "temperature",
            "top_p",
            "top_k",
            "cache_control",
        ]
    )

    @staticmethod
    def error(words):
        return {"type": "error", "error": {"type": "invalid_request_error", "message": words}}

    @classmethod
    def read(cls, received):
        body = received.body
        _require("anthropic-version" in received.headers, "anthropic-version: header is required")
        _require(isinstance(body.get("max_tokens"), int), "max_tokens: Field required")
        messages = [{"role": "system", "content": _content(cls._blocks(body["system"]))}] if "system" in body else []
        waiting = []
        for message in body["messages"]:
            blocks = cls._blocks(message["content"])
            results = [block for block in blocks[: len(waiting)] if block["type"] == "tool_result"]
            _require(len(results) == len(waiting), "tool_use ids were found without tool_result blocks after them")
            waiting = [block for block in blocks if block["type"] == "tool_use"]
            if message["role"] == "assistant":
                messages.append(cls._reply(blocks))
                continue
            _require(message["role"] == "user", "Unexpected role")
            for block in results:
                result = _content(cls._blocks(block["content"]))
                messages.append({"role": "tool", "tool_call_id": block["tool_use_id"], "content": result})
            if rest := blocks[len(results) :]:
                messages.append({"role": "user", "content": _content(rest)})
        _require_results(messages)
        functions = [tool for tool in body.get("tools", []) if tool.get("type", "custom") in ("custom", "function")]
        _require(all({"name", "input_schema"} <= tool.keys() - {"type"} for tool in functions), "Field required")
        _require(isinstance(body.get("tool_choice", {}), dict), "tool_choice: Input should be an object")
        wanted = body.get("output_config", {}).get("format")
        _require(not wanted or wanted.keys() == {"type", "schema"}, "Extra inputs are not permitted")
        _require("maxLength" not in json.dumps(wanted), "For 'string' type, property 'maxLength' is not supported")
        return {
            "messages": messages,
            "stream": body.get("stream"),
            "tools": [{"type": "function", "function": tool} for tool in functions],
            "max_tokens": body["max_tokens"],
            **({"response_format": {"type": "json_schema", "json_schema": wanted}} if wanted else {}),
        }

    @staticmethod
    def _blocks(content):
        blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
        for block in blocks:
            _require(block["type"] != "text" or block["text"], "text content blocks must be non-empty")
            _require(block["type"] not in ("image_url", "file", "input_text"), "Input tag does not match any expected")
        return blocks

    @staticmethod
    def _reply(blocks):
        reply = {"role": "assistant", "content": None}
        for block in blocks:
            if block["type"] == "thinking":
                _require(block["signature"] == sealed(block["thinking"]), "Invalid `signature` in `thinking` block")
                _require(block is blocks[0], "The first block must be `thinking`")
                reply["reasoning_content"] = block["thinking"]
            elif block["type"] == "tool_use":
                _require(re.fullmatch(r"[\w-]+", block["id"]), "tool_use.id: String should match pattern")
                reply.setdefault("tool_calls", []).append(_call(block["id"], block["name"], json.dumps(block["input"])))
            elif block["type"] == "text":
                reply["content"] = (reply["content"] or "") + block["text"]
        return reply

    @classmethod
    def write(cls, said, request):
        blocks = list(cls._written(said))
        usual = "tool_use" if said.calls else "end_turn"
        reason = {"length": "max_tokens", "content_filter": "refusal"}.get(said.finish_reason, usual)
        ending = {"stop_reason": reason, "stop_sequence": None}
        # Part of the prompt came from the cache, and is counted apart.
        usage = {"input_tokens": said.usage["prompt_tokens"] - 4, "cache_read_input_tokens": 4, "output_tokens": 1}
        written = {"output_tokens": said.usage["completion_tokens"]}
        begun = {"id": "msg_1", "type": "message", "role": "assistant", "model": request["model"]}
        begun |= {"content": [], "stop_reason": None, "stop_sequence": None, "usage": usage}
        events = [{"type": "message_start", "message": begun}, {"type": "ping"}]
        for index, (block, empty, deltas) in enumerate(blocks):
            events.append({"type": "content_block_start", "index": index, "content_block": block | empty})
            events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
            events.append({"type": "content_block_stop", "index": index})
        events += [{"type": "message_delta", "delta": ending, "usage": written}, {"type": "message_stop"}]
        return begun | {"content": [block for block, _, _ in blocks], **ending, "usage": usage | written}, events

    @staticmethod
    def _written(said):
        """Each block, what it lacks at first, and its deltas."""
        if thought := "".join(said.reasoning):
            deltas = [{"type": "thinking_delta", "thinking": one} for one in said.reasoning]
            deltas.append({"type": "signature_delta", "signature": sealed(thought)})
            block = {"type": "thinking", "thinking": thought, "signature": sealed(thought)}
            yield block, {"thinking": "", "signature": ""}, deltas
        if said.text:
            place = {"type": "char_location", "document_index": 0, "start_char_index": 0, "end_char_index": 1}
            cited = [{**place, "cited_text": one["title"]} for one in said.annotations]
            deltas = [{"type": "citations_delta", "citation": one} for one in cited]
            deltas += [{"type": "text_delta", "text": one} for one in said.text]
            block = {"type": "text", "text": "".join(said.text), "citations": cited or None}
            yield block, {"text": "", "citations": None}, deltas
        for call_id, name, pieces in said.calls:
            block = {"type": "tool_use", "id": call_id, "name": name, "input": json.loads("".join(pieces))}
            yield block, {"input": {}}, [{"type": "input_json_delta", "partial_json": one} for one in ["", *pieces]]
