"""The rubrics that a judge wrote for a case, kept so that later runs are graded alike."""

from datetime import datetime

from runjury_base.documents import Record
from runjury_contracts.turns.outcomes import Subject

SAVED_CASE = "saved-"
"""Starts the digest of a case that was saved from somebody's conversation."""
SET_UP_FOLLOWS = "."
"""Where rubrics are stored, this parts the case from a digest of the agent's instructions and tools."""


class _Rubrics(Record):
    kind: str
    request: str
    """The start of what the user asked, by which a person can tell the case."""
    rubrics: list[str]
    model: str
    """The identifier of the judge that wrote them."""
    run: str | None = None
    """The run that had them written."""


class WrittenRubrics(_Rubrics):
    subject: Subject | None = None
    """The turn that they were written for. It says what they are erased with, and is not kept."""


class CaseRubrics(_Rubrics):
    case: str
    """A digest of the kind and the user's side of the case. A report's `rubrics` have the same keys.

    A case is listed once for each set of instructions and tools that it was played with.
    For a run on somebody's behalf, a digest of that user follows here.
    """
    created_at: datetime
    draft: bool = False
    """Only runs of drafts have used them, so only people see them."""
