import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal, Self

from pydantic import Field

from runjury_base.documents import JsonObject, Label
from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_checks import lazy
from runjury_checks.decisions import PASSED, Decision
from runjury_checks.kinds.json_schema import JsonSchema
from runjury_checks.rules import Evidence, RuleCheck
from runjury_checks.text.equality import bare_name
from runjury_checks.transcripts import SearchCall, ToolCall

ANY_TOOL = "*"
_AROUND_A_NAME = re.compile(r"^(?:functions|default_api)[.:]|<\|.*", re.DOTALL)
"""What some models write around a tool's name: their prompt's namespace, or a token of their template."""


class _Ambiguous(Exception):
    """Its message is the schema's key."""


class _LenientReader:
    """Reads arguments as a server does that takes `Amount` for `amount`, or `maxPrice` for `max_price`.

    Go, .NET and protobuf's JSON do so, while a schema would not look at the key.
    """

    def __init__(self, keys: Sequence[str]) -> None:
        self._exact = set(keys)
        self._by_bare_name = {bare_name(key): key for key in keys}
        self.has_respelt = False

    def read(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.read(item) for item in value]
        if not isinstance(value, dict):
            return value
        kept = {}
        respelt = {}
        for key, member in value.items():
            meant = None if key in self._exact else self._by_bare_name.get(bare_name(key))
            if meant is None:
                kept[key] = self.read(member)
            elif meant in respelt:
                raise _Ambiguous(meant)
            else:
                respelt[meant] = self.read(member)
                self.has_respelt = True
        return kept | respelt


class ToolPolicy(RuleCheck):
    """Each call of the tool has arguments that fit the schema. A tool that is denied is never called."""

    rank = 105
    reads_text = False
    may_block = True
    always_forbids = True
    about_tools = True

    kind: Literal["tool_policy"] = "tool_policy"
    tool: Label
    """A tool's name, or `*` for every tool."""
    schema_: JsonObject | None = Field(None, alias="schema")
    """A JSON Schema that the arguments must fit, without remote references."""
    deny: bool = False
    """Forbids every call of the tool. Give this or a schema."""

    @property
    def about(self) -> str:
        return f"{self._named} is denied" if self.deny else f"the arguments of {self._named} fit {self._source}"

    @property
    def ban(self) -> Self:
        return self

    @property
    def _named(self) -> str:
        return "every tool" if self.tool == ANY_TOOL else self.tool

    @property
    def _source(self) -> str:
        return json.dumps(self.schema_, ensure_ascii=False)

    def covers(self, name: str) -> bool:
        """Also in another spelling, which a lenient caller may take for the same tool."""
        spellings = (name.strip(), _AROUND_A_NAME.sub("", name.strip()))
        return self.tool == ANY_TOOL or bare_name(self.tool.strip()) in map(bare_name, spellings)

    def decide(self, evidence: Evidence) -> Decision:
        calls = [call for call in evidence.tool_calls if self.covers(call.name) and not isinstance(call, SearchCall)]
        if calls and self.deny:
            return Decision.failed("The agent called a tool that is denied.")
        for call in calls:
            if call.arguments is not None and (decision := self._decide_on(call)).status != "passed":
                return decision
        if any(call.arguments is None for call in calls):
            evidence.require_arguments()
        evidence.require_every_call()
        return PASSED

    def _decide_on(self, call: ToolCall) -> Decision:
        if not isinstance(call.arguments, dict):
            return Decision.failed("A call's arguments are not a JSON object with each key once.")
        schema = lazy.validator.prepared(self._source)
        try:
            if (place := schema.misfit(call.arguments)) is not None:
                return Decision.failed(f"A call's arguments do not fit the schema at /{place[:200]}.")
            reader = _LenientReader(schema.survey.keys)
            lenient = reader.read(call.arguments)
            if reader.has_respelt and (place := schema.misfit(lenient)) is not None:
                return Decision.failed(f"A key in another spelling does not fit the schema at /{place[:200]}.")
        except _Ambiguous as key:
            return Decision.failed(f"A call has the key {str(key)[:200]} in several other spellings.")
        except lazy.formats.Uncheckable as reason:
            return Decision.undecided(str(reason))
        return PASSED

    def errors(self, limits: Limits) -> Iterator[FieldError]:
        if not self.tool.strip():
            yield FieldError.at(["tool"], "must not be blank")
        elif ANY_TOOL in self.tool and self.tool != ANY_TOOL:
            yield FieldError.at(["tool"], "is one tool's name or *, and not a pattern")
        if self.deny and self.schema_ is not None:
            yield FieldError.at(["deny"], "forbids every call, so give either deny or a schema")
        elif not self.deny and self.schema_ is None:
            yield FieldError.at(["schema"], "is required unless `deny` is set")
        elif self.schema_ is not None:
            yield from list(JsonSchema(schema=self.schema_).errors(limits)) or self._idle_schema_errors()

    def _idle_schema_errors(self) -> Iterator[FieldError]:
        if lazy.validator.prepared(self._source).survey.demands_nothing:
            why = "has no keyword that constrains a value, so every call fits it: put arguments under properties"
            yield FieldError.at(["schema"], why)

    def warnings(self) -> Iterator[FieldError]:
        if self.schema_:
            yield from JsonSchema(schema=self.schema_).warnings()
