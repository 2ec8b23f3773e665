"""Sends a question to a model, in the richest form of request that its provider accepts."""

import json
import re
from collections.abc import Sequence
from typing import Any

from runjury_base.documents import JsonObject
from runjury_checks.prompts.question import Shape
from runjury_contracts.agents.models import Connection, PinnedModel
from runjury_models.chat.call import chat
from runjury_models.chat.completion import Completion
from runjury_models.chat.memory import ModelMemory, model_key
from runjury_models.outbound import Admit, CallFailed, Outbound

# A model is often an agent too. These give it tools or shape its answers, and would spoil a verdict.
FOR_AN_AGENT = {
    *("tools", "tool_choice", "parallel_tool_calls", "functions", "function_call", "web_search_options"),
    *("response_format", "structured_outputs", "json_schema", "grammar"),
    *("guided_json", "guided_regex", "guided_choice", "guided_grammar"),
    *("n", "stop", "logprobs", "top_logprobs", "modalities", "audio", "prediction"),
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


class JudgeClient:
    """Remembers which form of request each model accepts, so that refused forms are tried once."""

    def __init__(self, outbound: Outbound) -> None:
        self._outbound = outbound
        self._accepted_form: ModelMemory[int] = ModelMemory()

    async def ask(
        self,
        model: PinnedModel,
        connection: Connection,
        messages: Sequence[JsonObject],
        shape: Shape[Any],
        admit: Admit,
    ) -> Completion:
        """Raises CallFailed, or whatever `admit` raises."""
        forms = _forms(model.parameters, shape)
        key = model_key(connection, model.name, json.dumps(model.parameters), shape.name, len(forms))
        form, *later = forms[self._accepted_form.get(key, 0) :]
        while True:
            try:
                completion = await chat(
                    self._outbound, connection, model.name, messages, form, admit=admit, repeatable=True
                )
            except CallFailed as failure:
                if failure.status not in _REQUEST_REFUSED or is_too_long(failure) or not later:
                    raise
                form, *later = _without_the_refused(later, form, str(failure)) or later
            else:
                # Only now is it known that the form was at fault, and not something in the text.
                if position := forms.index(form):
                    self._accepted_form.keep(key, position)
                return completion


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
