"""Publishing a suite without undoing what was done on the server since the last one."""

from collections.abc import Iterator
from contextlib import suppress

from sqlalchemy import delete, select

from runjury_base.problems import MOST_ERRORS, FieldError, Refused
from runjury_contracts.access.callers import Caller
from runjury_contracts.evaluations.suites import SECTIONS, WOULD_UNDO, Applied, AppliedItem, Difference, Section, Suite
from runjury_registry.domain.differences import Parts, changes, contents_of, parts_of
from runjury_registry.domain.sameness import canonical
from runjury_registry.store import agents, documents, models, suites
from runjury_registry.tables.versions import applied_parts
from runjury_registry.tenant import Tenant

_NAMED_IN_DETAIL = 5
_SECRET_KEY = "secret key"
_SECRETS = "the key or secret headers"
_ON_THE_SERVER = {
    "removed": "was added on the server, and would be lost",
    "changed": "was edited on the server, and would be lost",
    "added": "was removed on the server, and would come back",
}


def publish(tenant: Tenant, caller: Caller, suite: Suite, *, force: bool) -> Applied:
    applied = with_differences(tenant, caller, suite)
    if not force and (lost := [one for one in applied.differences if one.undoes]):
        raise _refusal(suite, lost)
    # They name scenarios and cases, and this reply may be kept where no erasure finds it.
    return applied.model_copy(update={"differences": []})


def with_differences(tenant: Tenant, caller: Caller, suite: Suite) -> Applied:
    """Applies it, whatever that undoes."""
    before = {
        (section, spec.identifier): _parts(tenant, section, spec.identifier)
        for section in SECTIONS
        for spec in getattr(suite, section)
    }
    applied = suites.apply(tenant, caller, suite)
    differences = [
        difference
        for section in SECTIONS
        for item in getattr(applied, section)
        for difference in _record(tenant, section, item, before[section, item.identifier])
    ]
    return applied.model_copy(update={"differences": differences})


def _parts(tenant: Tenant, section: Section, identifier: str) -> Parts:
    document = documents.find(tenant, section, identifier) or {}
    # A secret that was sealed under another key cannot be read, and is there to be replaced.
    with suppress(Refused):
        if document and (headers := _secret_headers(tenant, section, identifier)):
            document[_SECRETS] = tenant.keyring.mac("applied", canonical(headers).encode()).hex()
    return parts_of(document)


def _secret_headers(tenant: Tenant, section: Section, identifier: str) -> dict[str, str]:
    if section == "models":
        return models.connection(tenant, identifier).headers
    agent = agents.find(tenant, identifier) if section == "agents" else None
    return agents.connection(tenant, agent.id, agent.version).headers if agent and agent.endpoint else {}


def _record(tenant: Tenant, section: Section, item: AppliedItem, before: Parts) -> Iterator[Difference]:
    after = before if item.change == "unchanged" else _parts(tenant, section, item.identifier)
    this_one = applied_parts.c.owner == item.id
    last = tenant.connection.scalar(select(applied_parts.c.contents).where(this_one))
    contents = contents_of(after) | {_SECRET_KEY: tenant.keyring.mac("applied").hex()[:16]}
    if last != contents:
        tenant.connection.execute(delete(applied_parts).where(this_one))
        evaluation_id = item.id if section == "evaluations" else None
        tenant.insert(applied_parts, owner=item.id, evaluation_id=evaluation_id, contents=contents)
    if last is None:
        # It was made on the server.
        last = {}
    elif last.get(_SECRET_KEY) != contents[_SECRET_KEY]:
        # It is the first release's, or its addresses read differently under another secret key. Nothing is known.
        last = None
    if item.change == "updated":
        for part, change, undoes in changes(before, after, last):
            yield Difference(section=section, identifier=item.identifier, part=part, change=change, undoes=undoes)


def _refusal(suite: Suite, lost: list[Difference]) -> Refused:
    positions = {
        (section, spec.identifier): position
        for section in SECTIONS
        for position, spec in enumerate(getattr(suite, section))
    }
    errors = [
        FieldError.at(
            [one.section, positions[one.section, one.identifier]],
            f"{one.part} {_ON_THE_SERVER[one.change]}",
        )
        for one in lost[:MOST_ERRORS]
    ]
    named = ", ".join(f"{one.part} of {one.identifier!r}" for one in lost[:_NAMED_IN_DETAIL])
    more = f" and {len(lost) - _NAMED_IN_DETAIL:,} more" if len(lost) > _NAMED_IN_DETAIL else ""
    advice = "`runjury pull` shows the server's state, and --force applies the suite all the same."
    return Refused(409, f"{WOULD_UNDO} {named}{more}. {advice}", errors)
