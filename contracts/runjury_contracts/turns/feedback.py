"""What an agent's users say of a turn: a thumbs-up or a thumbs-down, and perhaps why."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from runjury_base.documents import Description, Record, Spec, pattern_in_words

Rating = Literal["up", "down"]
TraceId = Annotated[
    str,
    Field(pattern=r"^[0-9a-fA-F]{32}$"),
    pattern_in_words("must be 32 hexadecimal digits"),
    AfterValidator(str.lower),
]


class FeedbackRequest(Spec):
    """It names its turn by either `turn` or `trace_id`."""

    turn: (
        Annotated[
            str,
            Field(pattern=r"^TRN-[0-9a-f]{30,32}$"),
            pattern_in_words("must be the id of a turn, which starts with TRN-"),
        ]
        | None
    ) = None
    """The `turn_id` of a chat's reply, of the guard route, or of a published event's receipt."""
    trace_id: TraceId | None = None
    """An OpenTelemetry trace's id, as 32 hexadecimal digits. Of a trace with several turns, it means the newest."""
    rating: Rating
    comment: Description | None = None

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if (self.turn is None) == (self.trace_id is None):
            raise ValueError("give either `turn` or `trace_id`")
        return self


class Feedback(Record):
    rating: Rating
    comment: str | None = None
    given_at: datetime
