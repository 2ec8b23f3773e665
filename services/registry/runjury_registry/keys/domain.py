"""What a key may do with keys. A person has no key, and an admin may grant anything."""

from runjury_base.problems import FieldError, refuse_any
from runjury_contracts.access.callers import includes
from runjury_contracts.access.keys import Key, KeyChange, KeySpec, MonthlyLimit

MOST_GENERATIONS = 4
"""How many keys one may draw on. Each costs its turns a look at one more allowance."""


def within(spec: KeySpec, maker: Key | None) -> KeySpec:
    """The spec, with the maker's own bounds where it gives none. Raises Refused for whatever goes beyond them."""
    if maker is None:
        return spec
    own = {name: getattr(maker, name) for name in ("agents", "expires_at", "rate_limit")}
    inherited = {name: bound for name, bound in own.items() if getattr(spec, name) is None}
    spec = spec.model_copy(update={**inherited, "monthly_limit": _filled(spec.monthly_limit, maker)})
    errors = [*_wider(spec, maker), *_looser_rate(spec.rate_limit, maker), *_looser_month(spec.monthly_limit, maker)]
    if len(drawn_on(maker)) > MOST_GENERATIONS:
        errors.append(FieldError.at([], f"This key draws on {MOST_GENERATIONS} others, so it cannot make keys."))
    refuse_any(errors)
    return spec


def refuse_lifting(change: KeyChange, editor: Key | None) -> None:
    if editor and "rate_limit" in change.model_fields_set:
        refuse_any(_looser_rate(change.rate_limit, editor))
    if editor and "monthly_limit" in change.model_fields_set:
        refuse_any(_looser_month(change.monthly_limit, editor))


def drawn_on(maker: Key | None) -> list[str]:
    """The keys whose limits a new key shares. A limited key shares its own, so that making keys multiplies nothing."""
    return [*maker.draws_on, maker.id] if maker and _is_limited(maker) else []


def oversees(viewer: Key | None, key: Key) -> bool:
    """Whether `viewer` may see and change `key`. A limited key may only if that draws on it, or it could spend more."""
    if viewer is None or viewer.id in (key.id, *key.draws_on):
        return True
    return not _is_limited(viewer) and not _wider(key, viewer)


def _is_limited(key: Key) -> bool:
    return bool(key.rate_limit or key.monthly_limit or key.draws_on)


def _filled(limit: MonthlyLimit | None, maker: Key) -> MonthlyLimit | None:
    if not (limit and maker.monthly_limit):
        return limit or maker.monthly_limit
    return MonthlyLimit.model_validate(maker.monthly_limit.figures | limit.figures)


def _wider(key: Key | KeySpec, own: Key) -> list[FieldError]:
    errors = []
    if beyond := [scope for scope in key.scopes if not includes(own.scopes, scope)]:
        errors.append(FieldError.at(["scopes"], f"a key cannot grant {beyond[0]!r} without having it"))
    if own.agents is not None and (key.agents is None or not set(key.agents) <= set(own.agents)):
        errors.append(FieldError.at(["agents"], "has one that is not among the agents that this key may use"))
    if own.expires_at and (key.expires_at is None or key.expires_at > own.expires_at):
        errors.append(FieldError.at(["expires_at"], f"must not be after this key's own, {own.expires_at.isoformat()}"))
    return errors


def _looser_rate(rate: int | None, own: Key) -> list[FieldError]:
    if own.rate_limit and (rate is None or rate > own.rate_limit):
        return [FieldError.at(["rate_limit"], f"must be at most this key's own, {own.rate_limit}")]
    return []


def _looser_month(limit: MonthlyLimit | None, own: Key) -> list[FieldError]:
    figures = limit.figures if limit else {}
    return [
        FieldError.at(["monthly_limit", unit], f"must be at most this key's own, {most}")
        for unit, most in (own.monthly_limit.figures if own.monthly_limit else {}).items()
        if unit not in figures or figures[unit] > most
    ]
