from collections.abc import Iterable
from typing import Literal

from runjury_base.documents import FilledText, Identifier, Share
from runjury_base.problems import FieldError
from runjury_checks.decisions import Decision, reaches
from runjury_checks.judged import JudgeContext, SlowCheck
from runjury_checks.local_models import warnings_about_extra


class TextSimilarity(SlowCheck):
    """The embeddings of the answer and of the expected one are close."""

    rank = 210
    needs_model_answer = True
    from_case = "expected"
    defines_success = True
    uses_model = True

    kind: Literal["text_similarity"] = "text_similarity"
    expected: FilledText
    """The expected answer."""
    threshold: Share = 0.7
    """The lowest cosine that passes."""
    model: Identifier | None = None
    """A model with an `/embeddings` route. Without it, the embeddings are computed locally."""

    @property
    def named_model(self) -> str | None:
        return self.model

    def warnings(self) -> Iterable[FieldError]:
        return () if self.model else warnings_about_extra("`text_similarity` without a `model`")

    async def decide(self, context: JudgeContext) -> Decision:
        if self.model and not context.has_model:
            return Decision.undecided(f"There is no model {self.model!r} to give embeddings.")
        answer = context.answer.strip()
        if not answer:
            return Decision.undecided("The answer is blank, so there is no text to compare.")
        cosine = await context.similarity(answer, self.expected.strip(), version="text_similarity/1")
        # The vectors are in single precision, so further digits are noise.
        score = round(min(max(cosine, 0), 1), 6)
        return Decision.passed_if(
            reaches(score, self.threshold),
            f"The similarity to the expected text is {score:g}, below the threshold of {self.threshold:g}.",
            score,
        )
