"""Asks a model for a verdict, in the richest form of request that its provider accepts."""

import json
from collections import OrderedDict
from collections.abc import Sequence
from hashlib import sha256

from runjury_contracts.base import JsonObject
from runjury_contracts.models import Connection, PinnedModel
from runjury_models.chat import Completion, chat
from runjury_models.outbound import Admit, CallFailed, Outbound

MOST_REMEMBERED_MODELS = 1024

# The reason comes first, so that the score can follow from it. Some providers refuse `minimum` and `maximum`.
_RESPONSE_FORMAT = {
    "type": "json_schema",
    "json_schema": {
        "name": "verdict",
        "strict": True,
        "schema": {
            "type": "object",
            "properties": {"reason": {"type": "string"}, "score": {"type": "number", "description": "From 0 to 1."}},
            "required": ["reason", "score"],
            "additionalProperties": False,
        },
    },
}
# A model is often an agent too. These give it tools or shape its answers, and would spoil a verdict.
_FOR_AN_AGENT = {
    *("tools", "tool_choice", "parallel_tool_calls", "functions", "function_call", "web_search_options"),
    *("response_format", "structured_outputs", "json_schema", "grammar"),
    *("guided_json", "guided_regex", "guided_choice", "guided_grammar"),
    *("n", "stop", "logprobs", "top_logprobs", "modalities", "audio", "prediction"),
}
_SAMPLING = {
    *("temperature", "top_p", "top_k", "min_p", "seed", "logit_bias"),
    *("frequency_penalty", "presence_penalty", "repetition_penalty"),
}
_REQUEST_REFUSED = {400, 415, 422, 501}


class Asker:
    def __init__(self, outbound: Outbound) -> None:
        self._outbound = outbound
        self._accepted_form: OrderedDict[bytes, int] = OrderedDict()

    async def ask(
        self, model: PinnedModel, connection: Connection, messages: Sequence[JsonObject], admit: Admit
    ) -> Completion:
        """Raises CallFailed, or whatever `admit` raises."""
        forms = _forms(model.parameters)
        key = sha256(json.dumps([connection.id, connection.url, model.name, model.parameters]).encode()).digest()
        form = self._accepted_form.get(key, 0)
        while True:
            try:
                completion = await chat(
                    self._outbound, connection, model.name, messages, forms[form], admit=admit, repeatable=True
                )
            except CallFailed as failure:
                form += 1
                if failure.status not in _REQUEST_REFUSED or form == len(forms):
                    raise
            else:
                # Only now is it known that the form was at fault, and not, say, a text that is too long.
                if form:
                    self._remember(key, form)
                return completion

    def _remember(self, key: bytes, form: int) -> None:
        self._accepted_form[key] = form
        self._accepted_form.move_to_end(key)
        if len(self._accepted_form) > MOST_REMEMBERED_MODELS:
            self._accepted_form.popitem(last=False)


def _forms(parameters: JsonObject) -> list[JsonObject]:
    """The parameters to try, richest first. A token cap is in all of them: it is the user's bound on cost."""
    usual = {name: value for name, value in parameters.items() if name not in _FOR_AN_AGENT}
    plain = {name: value for name, value in usual.items() if name not in _SAMPLING}
    return [{**usual, "response_format": _RESPONSE_FORMAT}, usual, *([plain] if plain != usual else [])]
