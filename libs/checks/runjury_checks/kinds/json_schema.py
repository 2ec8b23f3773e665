import json
from collections.abc import Iterator
from typing import Any, Literal, NoReturn

from pydantic import Field

from runjury_base.documents import JsonObject
from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_base.text import clean_json
from runjury_checks import lazy
from runjury_checks.decisions import Decision
from runjury_checks.rules import Evidence, RuleCheck

MOST_LEVELS = 64
_UNREADABLE = f"The text nests over {MOST_LEVELS} levels deep, or has a number too large to read."


class _NotJson(Exception):
    """Python would read it, but the program that gets the answer may not, or may read something else."""


class JsonSchema(RuleCheck):
    """The answer is JSON that fits the schema."""

    rank = 130
    may_block = True
    defines_success = True

    kind: Literal["json_schema"] = "json_schema"
    schema_: JsonObject = Field(alias="schema")
    """A JSON Schema, without remote references."""

    @property
    def about(self) -> str:
        return json.dumps(self.schema_, ensure_ascii=False)

    def decide(self, evidence: Evidence) -> Decision:

        try:
            parsed = json.loads(evidence.text, parse_constant=_no_constant, object_pairs_hook=_once)
            value = clean_json(parsed, MOST_LEVELS)
        except json.JSONDecodeError:
            fenced = evidence.text.lstrip().startswith("```")
            return Decision.failed(f"The text is {'a Markdown code block, ' * fenced}not JSON.")
        except _NotJson as fault:
            return Decision.failed(str(fault))
        except (ValueError, RecursionError):
            return Decision.undecided(_UNREADABLE)
        try:
            place = lazy.validator.prepared(self.about).misfit(value)
        except lazy.formats.Uncheckable as reason:
            return Decision.undecided(str(reason))
        if place is None:
            return Decision(status="passed")
        return Decision.failed(f"The text is JSON, but does not fit the schema at /{place[:200]}.")

    def errors(self, limits: Limits) -> Iterator[FieldError]:

        source = self.about
        try:
            if len(source) > limits.max_text_characters:
                limit = limits.describe("max_text_characters", "characters")
                raise lazy.validator.BadSchema(f"has {len(source):,} characters, past {limit}")
            survey = lazy.validator.prepared(source).survey
        except lazy.validator.BadSchema as refusal:
            yield FieldError.at(["schema"], str(refusal))
            return
        for pattern in sorted(survey.patterns):
            try:
                lazy.syntax.compile_within(pattern, limits)
            except lazy.syntax.BadPattern as refusal:
                yield FieldError.at(["schema"], f"has the pattern {pattern[:100]!r}, which {refusal}")

    def warnings(self) -> Iterator[FieldError]:

        try:
            survey = lazy.validator.prepared(self.about).survey
        except lazy.validator.BadSchema:
            return
        # `{}` is how to ask for any JSON.
        if self.schema_ and survey.demands_nothing:
            yield FieldError.at(["schema"], "has no keyword that constrains a value, such as type, so any JSON fits it")
        for name in sorted(survey.formats):
            if not lazy.formats.known_as(name):
                yield FieldError.at(["schema"], f"has the format {name[:100]!r}, which is only a note; add a pattern")


def _no_constant(name: str) -> NoReturn:
    raise _NotJson("The text is not JSON, which has no NaN and no Infinity.")


def _once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise _NotJson("The text gives one key twice in a JSON object.")
    return members
