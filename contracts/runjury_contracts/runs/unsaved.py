"""Runs of no stored evaluation: of cases that come with the request, or of conversations recorded elsewhere."""

from typing import Self

from pydantic import Field, SkipValidation, field_validator, model_validator

from runjury_base.documents import FilledText, Identifier, JsonObject, Label, Spec, Text
from runjury_base.ids import derived_id
from runjury_checks.kinds.tool_use import ExpectedCall
from runjury_contracts.evaluations.suites import Suite
from runjury_contracts.evaluations.test_sets import Case, TestSetTerms
from runjury_contracts.runs.runs import RunRequest


def unsaved_id(organization: str, name: str) -> str:
    return derived_id("EVL", organization, name)


def is_unsaved(evaluation: str) -> bool:
    """A derived id is longer than a new one, which a stored evaluation has."""
    return len(evaluation) == len(unsaved_id("", ""))


class Recording(Spec):
    """A conversation that has already happened."""

    title: Label | None = None
    """By default, the start of the user's first message."""
    messages: list[JsonObject] = Field(min_length=1)
    """OpenAI's chat messages or Responses items, Anthropic's messages, or pydantic-ai's."""
    tools: list[JsonObject] | None = None
    """The definitions of the tools that the agent had."""
    context: list[Text] | None = None
    """What the agent had retrieved. One text will do."""
    expected: Text | None = None
    """This, `keywords` and `expected_tools` are what methods hold the last turn to."""
    keywords: list[FilledText] = []
    expected_tools: list[Label | ExpectedCall] = []
    should_pass: bool | None = None
    """What a person says that the judged checks of the last turn should decide."""
    metadata: dict[str, Text] = {}
    """Kept, and shown in reports. No method reads it."""

    @field_validator("context", mode="before", json_schema_input_type=list[str] | str | None)
    @classmethod
    def _accept_one_text(cls, context: object) -> object:
        return [context] if isinstance(context, str) else context


class UnsavedRunRequest(RunRequest, TestSetTerms):
    name: Identifier = "unsaved"
    """Stands where a run has its evaluation. Runs with the same name share their rubrics."""
    agent: Label | None = None
    """The one that is asked the `cases`, as `support` or `support@3`. In your own process, also `module:function`."""
    judge_model: Identifier | None = None
    key: Label | None = None
    """For a person: the id of the key to charge."""
    cases: list[Case] = []
    conversations: list[Recording] = []
    """Instead of `cases`. No agent is called."""
    suite: SkipValidation[Suite | None] = None
    """Whose models may judge the `conversations`. It is not published, and the run is private."""

    @model_validator(mode="after")
    def _has_one_thing_to_grade(self) -> Self:
        if self.cases and self.conversations:
            raise ValueError("has either cases or conversations, not both")
        if not (self.cases or self.conversations):
            raise ValueError("needs cases, or conversations")
        return self
