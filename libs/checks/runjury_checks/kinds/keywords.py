from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from runjury_base.documents import FilledText
from runjury_base.limits import Limits
from runjury_base.problems import FieldError
from runjury_checks.decisions import Decision
from runjury_checks.rules import Evidence, RuleCheck

MOST_KEYWORDS = 1000
"""Each is one pass over the answer."""


class Keywords(RuleCheck):
    """Any, or all, of the words or phrases occur in the answer as whole words, ignoring case."""

    rank = 90
    from_case = "keywords"
    default_method = True
    defines_success = True

    kind: Literal["keywords"] = "keywords"
    keywords: list[FilledText] = Field(min_length=1)
    """Words or phrases."""
    match: Literal["any", "all"] = "any"
    """Whether one of them is enough."""

    @property
    def about(self) -> str | None:
        return f"{self.match} of: {', '.join(self.keywords)}" if self.keywords else None

    def decide(self, evidence: Evidence) -> Decision:
        found = map(evidence.passage.has_words, self.keywords)
        if self.match == "any":
            return Decision.passed_if(any(found), "The text contains none of the keywords.")
        missing = len(self.keywords) - sum(found)
        return Decision.passed_if(not missing, f"The text lacks {missing} of the keywords, and all are required.")

    def errors(self, limits: Limits) -> Iterator[FieldError]:
        keywords = self.keywords or []
        if len(keywords) > MOST_KEYWORDS:
            yield FieldError.at(["keywords"], f"{len(keywords):,} is past the limit of {MOST_KEYWORDS:,} keywords")
        elif (length := sum(map(len, keywords))) > limits.max_text_characters:
            limit = limits.describe("max_text_characters", "characters")
            yield FieldError.at(["keywords"], f"have {length:,} characters together, past {limit}")
        else:
            for position, keyword in enumerate(keywords):
                if not keyword.strip():
                    yield FieldError.at(["keywords", position], "must not be blank")
