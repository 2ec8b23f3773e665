"""API keys."""

from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, AwareDatetime, Field, model_validator

from runjury_base.documents import Count, Identifier, Record, Spec
from runjury_contracts.access.callers import Scope, VisibleName
from runjury_contracts.billing.usage import Spent

# With its offset, the first or last day of the calendar can lie outside it in UTC.
_EARLIEST, _LATEST = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
# A key's scopes travel in a header with each of its requests.
_EACH_ONCE = AfterValidator(lambda listed: list(dict.fromkeys(listed)))

Unit = Literal["turns", "tokens", "cost"]
Whole = Annotated[int, Field(ge=0, le=10**15, strict=True)]


class MonthlyLimit(Spec):
    """What a key may spend in a calendar month, in UTC. The first figure to be reached stops it."""

    turns: Whole | None = None
    """A judge call counts as a turn."""
    tokens: Whole | None = None
    """Input and output together."""
    cost: float | None = Field(None, ge=0, le=10**12, strict=True)
    """In the currency of the models' prices."""

    @model_validator(mode="after")
    def _limits_something(self) -> Self:
        if not self.figures:
            raise ValueError("give turns, tokens or cost")
        return self

    @property
    def figures(self) -> dict[Unit, float]:
        given: dict[Unit, float | None] = {"turns": self.turns, "tokens": self.tokens, "cost": self.cost}
        return {unit: figure for unit, figure in given.items() if figure is not None}


class KeyChange(Spec):
    """What is left out stays as it is. Null removes a limit."""

    name: VisibleName | None = None
    rate_limit: Count | None = None
    monthly_limit: MonthlyLimit | None = None


class KeySpec(Spec):
    """A key that makes a key passes on its own agents, expiry and limits, where these leave them out."""

    name: VisibleName
    scopes: Annotated[list[Scope], Field(min_length=1), _EACH_ONCE]
    agents: list[Identifier] | None = Field(None, min_length=1, max_length=100)
    """The only agents that the key reaches. By default, all."""
    expires_at: AwareDatetime | None = Field(None, ge=_EARLIEST, le=_LATEST)
    rate_limit: Count | None = None
    """Requests a minute, at each gateway."""
    monthly_limit: MonthlyLimit | None = None


class Key(Record):
    id: str
    organization: str
    name: str
    scopes: list[Scope]
    agents: list[str] | None = None
    rate_limit: int | None = None
    monthly_limit: MonthlyLimit | None = None
    draws_on: list[str] = []
    """The keys with limits that made this one. What it spends counts against their limits too."""
    created_at: datetime
    expires_at: datetime | None = None
    revoked_at: datetime | None = None

    def refusal(self, now: datetime) -> str | None:
        """Why the key may not be used, if it may not."""
        if self.revoked_at:
            return "The key was revoked."
        if self.expires_at and self.expires_at <= now:
            return "The key has expired."
        return None


class KeyView(Key):
    spent: Spent | None = None
    """This month, in UTC, with the keys that draw on it. Null while usage cannot be read."""
    counted: dict[Unit, float] | None = None
    """`spent` as a monthly limit counts it: a judge call is a turn, and a call that reported no tokens has 1,000."""
    reached: Unit | None = None
    """The unit in which its monthly limit is used up, or that of a key that it draws on."""


class NewKey(KeyView):
    key: str = Field(repr=False)
    """The secret itself. It is shown this once."""


class KeyLookup(Spec):
    token_hash: str
