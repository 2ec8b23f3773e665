"""What an analysis reads, and what counts as one failure."""

from collections.abc import Iterator

from runjury_base.documents import Record
from runjury_base.ids import digest
from runjury_checks.judged import JudgedCheck
from runjury_checks.kinds import KINDS
from runjury_contracts.agents.models import PinnedModel
from runjury_contracts.runs.analyses import AnalysisRequest, FailedStep, Taxonomy
from runjury_judge.analyses.domain.taxonomies import taxonomy_of


class Failure(Record):
    """The failed checks of one step that share a taxonomy."""

    taxonomy: Taxonomy
    step: FailedStep
    """It has the outcomes of those checks alone."""

    @property
    def id(self) -> str:
        return digest(self.step.subject.turn, self.taxonomy)[:32]

    @property
    def spans_conversation(self) -> bool:
        """Whether a check held the earlier turns to account too, and did not merely read them."""
        return self.step.subject.whole or any(KINDS[outcome.kind].whole_conversation for outcome in self.step.outcomes)

    @property
    def a_call_can_explain(self) -> bool:
        """A tool's error explains a task left undone. It does not explain an answer that says the task was done."""
        return not any(KINDS[outcome.kind].about_wording for outcome in self.step.outcomes)

    @property
    def is_the_users(self) -> bool:
        """Whether only the user's message failed, and nothing that the agent did."""
        return all(outcome.where == "input" for outcome in self.step.outcomes)


def failures_of(step: FailedStep) -> Iterator[Failure]:
    for taxonomy in dict.fromkeys(taxonomy_of(outcome.kind) for outcome in step.outcomes):
        outcomes = [outcome for outcome in step.outcomes if taxonomy_of(outcome.kind) == taxonomy]
        yield Failure(taxonomy=taxonomy, step=step.model_copy(update={"outcomes": outcomes}))


class AnalysisPlan(Record):
    """What an analysis reads and which models it asks, fixed when it starts."""

    request: AnalysisRequest
    """The request, with its agent as an identifier and both ends of its period filled in."""
    agent: str
    evaluation_id: str | None = None
    draft: bool = False
    run_key: str | None = None
    key: str
    judge: PinnedModel | None = None
    checks_judges: dict[str, PinnedModel] = {}
    """The judges of the checks, by identifier. Each explains the failures that it decided."""
    embedder: PinnedModel | None = None
    private_run: str | None = None
    """The private run whose own models the judges and the embedder may be."""
    about: dict[str, str] = {}
    """By name, what the agent's live checks look for."""

    def judge_of(self, failure: Failure) -> PinnedModel | None:
        judged = (outcome for outcome in failure.step.outcomes if issubclass(KINDS[outcome.kind], JudgedCheck))
        own = (self.checks_judges.get(outcome.judge.model) for outcome in judged if outcome.judge)
        return next(filter(None, own), self.judge)


class AnalysisTask(Record):
    """The payload of a job. The job's lane is its analysis's id."""

    failure: Failure | None = None
    """The failure to examine. Without one, the job gathers the failures, or groups them once all are examined."""
