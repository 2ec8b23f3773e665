"""The one path by which a model is asked for its opinion, in the richest form of request that it accepts.

Some servers, such as Ollama, cut a prompt to fit their window without an error. That is told from the token count.
"""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from runjury_base.documents import JsonObject
from runjury_base.usage import Usage
from runjury_checks.decisions import JudgeCall, NoVerdict, Undecided
from runjury_checks.prompts.question import Question
from runjury_checks.prompts.shapes import Answer, JudgedText, Shape, UnreadableReply
from runjury_contracts.agents.models import Connection, PinnedModel
from runjury_kit.telemetry import metrics
from runjury_models.chat.call import chat
from runjury_models.chat.completion import Completion
from runjury_models.chat.memory import model_key
from runjury_models.outbound import Admit, CallFailed, Outbound

SMALLEST_WINDOW = 250
"""No judge has a smaller one. A count of tokens below it is a placeholder, or leaves out a cache."""
SURELY_CUT = 0.5
PERHAPS_CUT = 0.75
"""Both in tokens a word."""

# Tokenizers do not join words. In scripts without spaces, no common token has twelve characters.
_WORD = re.compile(r"[A-Za-z][A-Za-z'\u00c0-\u024f\u1e00-\u1eff]{0,31}|[^\x00-\x7f\s]{1,12}|[0-9]+")
_REPEATS = re.compile(r"(.)\1{2,}+")
_USUAL_BYTES_A_TOKEN = 5
_CACHED_APART = ("cache_read_input_tokens", "cache_creation_input_tokens")


def tokens_read(completion: Completion) -> int:
    """With those that came from a cache, which some servers count apart. 0 if the server does not say."""
    counted = completion.usage.input_tokens
    if counted is None:
        return 0
    usage = completion.wire.usage or {}
    details = usage.get("prompt_tokens_details")
    cached = _count(details.get("cached_tokens")) if isinstance(details, dict) else 0
    apart = sum(_count(usage.get(name)) for name in _CACHED_APART)
    return counted + max(apart, cached if cached > counted else 0)


def is_doubtful(tokens: int, prompt: str) -> bool:
    """Whether these are fewer tokens than such a prompt usually has."""
    return tokens >= SMALLEST_WINDOW and len(prompt.encode()) > _USUAL_BYTES_A_TOKEN * tokens


def tokens_a_word(tokens: int, prompt: str) -> float:
    """For a prompt that was read whole, this is about 1 or more."""
    _, words = _WORD.subn("", _REPEATS.sub(r"\1", prompt))
    return tokens / max(words, 1)


def fills_a_window(tokens: int) -> bool:
    """Whether it is a count that a cut would leave: a power of two, give or take the tokens that a server keeps."""
    window = 1 << ((tokens + 1).bit_length() - 1)
    return window >= 512 and tokens <= window + 3


def _count(tokens: object) -> int:
    return tokens if isinstance(tokens, int) and tokens > 0 else 0


# A model is often an agent too. These give it tools or shape its answers, and would spoil a verdict.
FOR_AN_AGENT = {
    *("tools", "tool_choice", "parallel_tool_calls", "functions", "function_call", "web_search_options"),
    *("response_format", "structured_outputs", "json_schema", "grammar"),
    *("guided_json", "guided_regex", "guided_choice", "guided_grammar"),
    *("n", "stop", "logprobs", "top_logprobs", "modalities", "audio", "prediction"),
    *("stop_sequences", "mcp_servers", "max_tool_calls"),
}
_SAMPLING = {
    *("temperature", "top_p", "top_k", "min_p", "seed", "logit_bias"),
    *("frequency_penalty", "presence_penalty", "repetition_penalty"),
}
_BOUNDS = {"maxLength", "minItems", "maxItems"}
_REQUEST_REFUSED = {400, 415, 422, 501}
# No status or code is common to providers, so this goes by their words.
_PAST_THE_CONTEXT = re.compile(
    r"context[ _](?:length|window|size|limit)|(?:prompt|input) is too long|input token count|too many input tokens",
    re.IGNORECASE,
)


def is_too_long(failure: CallFailed) -> bool:
    return failure.status == 413 or (failure.status != 429 and bool(_PAST_THE_CONTEXT.search(str(failure))))


def _forms(parameters: JsonObject, shape: Shape[Any]) -> list[JsonObject]:
    """The parameters to try, best first. A token cap is in all of them: it is the user's bound on cost."""
    usual = {name: value for name, value in parameters.items() if name not in FOR_AN_AGENT}
    plain = {name: value for name, value in usual.items() if name not in _SAMPLING}
    samplings = [{"temperature": 0, **usual}, usual, plain]
    formats = [
        {"type": "json_schema", "json_schema": {"name": shape.name, "strict": True, "schema": schema}}
        for schema in (shape.schema, _unbounded(shape.schema))
    ]
    forms = [{**sampling, "response_format": one} for sampling in samplings for one in formats] + samplings
    return [form for position, form in enumerate(forms) if form not in forms[:position]]


def _without_the_refused(forms: list[JsonObject], refused: JsonObject, refusal: str) -> list[JsonObject]:
    """Spares the forms that would be refused alike, if the refusal names just one of the parameters."""
    named = [name for name in (*_SAMPLING, "response_format") if name in refused and name in refusal]
    if len(named) != 1:
        return forms
    [name] = named
    return [form for form in forms if form.get(name) != refused[name]]


def _unbounded(schema: JsonObject) -> JsonObject:
    return {
        name: _unbounded(value) if isinstance(value, dict) else value
        for name, value in schema.items()
        if name not in _BOUNDS
    }


_TOO_LONG = "The conversation is too long for the judge"
_CUT_OFF = {
    "length": "was cut off at the token cap: raise max_tokens or max_completion_tokens in the model's parameters",
    "content_filter": "was stopped by the provider's content filter",
    "interrupted": "was broken off by its server",
}


@dataclass(eq=False, repr=False)
class JudgeSession:
    """The questions that one model is asked for one check, with what they cost together."""

    outbound: Outbound
    model: PinnedModel
    connection: Connection
    admit: Admit
    """Awaited before each request, which it stops by raising."""
    _versions: list[str] = field(default_factory=list)
    _usages: list[Usage] = field(default_factory=list)

    @property
    def call(self) -> JudgeCall | None:
        """All that was asked so far, also in vain."""
        if not self._versions:
            return None
        version = "+".join(dict.fromkeys(self._versions))
        usage = Usage.total(self._usages)
        return JudgeCall(model=self.model.identifier, name=self.model.name, prompt_version=version, usage=usage)

    def ensure_fits(self, data: Iterable[str]) -> None:
        if (length := sum(map(len, data))) > self.outbound.limits.max_judged_characters:
            limit = self.outbound.limits.describe("max_judged_characters", "characters")
            raise Undecided(f"{_TOO_LONG}: {length:,} is past {limit}.")

    async def ask(self, question: Question[Answer]) -> Answer:
        """Raises Undecided, or whatever `admit` raises. An unreadable reply is asked for once more."""
        if self.model.router:
            raise Undecided(f"The model {self.model.identifier} is a router, which cannot judge. Set judge_model.")
        self.ensure_fits(question.data)
        self._versions.append(question.version)
        judged = JudgedText(*question.data)
        try:
            answer = await self._attempt(question, judged, insist=False)
        except UnreadableReply:
            try:
                answer = await self._attempt(question, judged, insist=True)
            except UnreadableReply as fault:
                metrics.judge_calls.add(1, {"result": "error"})
                raise NoVerdict(f"The judge was asked twice, and its last reply {fault}.") from None
        metrics.judge_calls.add(1, {"result": "ok"})
        return answer

    async def _attempt(self, question: Question[Answer], judged: JudgedText, *, insist: bool) -> Answer:
        messages = question.messages(insist=insist)
        completion = await self._complete(question, messages)
        tokens = tokens_read(completion)
        prompt = "\n".join(message["content"] for message in messages)
        if is_doubtful(tokens, prompt) and await self._was_cut(question, prompt, tokens, insist):
            metrics.judge_calls.add(1, {"result": "error"})
            raise Undecided(
                f"{_TOO_LONG}: it was sent {len(prompt):,} characters and reports {tokens:,} input tokens, "
                "so its server cut the prompt. Raise the server's context length."
            )
        # Even a whole verdict in a reply that was cut off may be a draft that the judge was about to correct.
        if completion.cut_off:
            raise UnreadableReply(_CUT_OFF[completion.cut_off])
        return question.shape.read(completion.text, judged)

    async def _was_cut(self, question: Question[Answer], prompt: str, tokens: int, insist: bool) -> bool:
        """Where the count alone leaves it open, a prompt of another length settles it: a cut one counts the same."""
        density = tokens_a_word(tokens, prompt)
        if density < SURELY_CUT:
            return True
        if density >= PERHAPS_CUT and not fills_a_window(tokens):
            return False
        return tokens_read(await self._complete(question, question.messages(insist=not insist))) == tokens

    async def _complete(self, question: Question[Answer], messages: list[JsonObject]) -> Completion:
        try:
            completion = await self._in_an_accepted_form(messages, question.shape)
        except CallFailed as failure:
            metrics.judge_calls.add(1, {"result": "error"})
            if is_too_long(failure):
                raise Undecided(f"{_TOO_LONG}. {failure}") from None
            raise NoVerdict(f"The judge gave no verdict. {failure}", outage=failure.outage) from None
        self._usages.append(completion.usage)
        return completion

    async def _in_an_accepted_form(self, messages: list[JsonObject], shape: Shape[Any]) -> Completion:
        """The process learns which form of request each provider accepts. Raises CallFailed."""
        name = self.model.name
        forms = _forms(self.model.parameters, shape)
        key = model_key(self.connection, name, json.dumps(self.model.parameters), shape.name, len(forms))
        form, *later = forms[self.outbound.memory.get(key, 0) :]
        ask = partial(chat, self.outbound, self.connection, name, messages, admit=self.admit, repeatable=True)
        while True:
            try:
                completion = await ask(form)
            except CallFailed as failure:
                if failure.status not in _REQUEST_REFUSED or is_too_long(failure) or not later:
                    raise
                form, *later = _without_the_refused(later, form, str(failure)) or later
            else:
                # Only now is it known that the form was at fault, and not something in the text.
                if position := forms.index(form):
                    self.outbound.memory.keep(key, position)
                return completion
