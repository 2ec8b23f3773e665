"""What services need from the registry on every turn, cached so that a turn does not wait for it."""

import hashlib
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, aclosing

from runjury_base.ids import is_private
from runjury_base.problems import FieldError, Location, Refused, invalid
from runjury_contracts.access.callers import Caller, Capability, Organization
from runjury_contracts.access.keys import Key, KeyLookup
from runjury_contracts.agents.models import AddressOf, Connection
from runjury_contracts.agents.resolved import ResolvedAgent, ResolveRequest
from runjury_contracts.billing.allowances import Allowance, AllowanceRequest, BudgetState
from runjury_contracts.runs.private import PrivateCopy, address_key
from runjury_kit.allowances import Allowances, LimitReached, NotAdmitted
from runjury_kit.cache import Cache
from runjury_kit.database.columns import now
from runjury_kit.metering import Tab, Till
from runjury_kit.pacing import Pacer
from runjury_kit.peers import Peer, segment
from runjury_kit.service import Context

__all__ = ["Directory", "NotAdmitted", "directory_of", "token_hash"]

FindCopy = Callable[[str, str], Awaitable[PrivateCopy]]
"""Takes an organization and the id of one of its private runs."""


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class Directory:
    """Each method raises Refused for what does not exist, and Unavailable when nothing recent enough is known."""

    def __init__(self, registry: Peer, till: Till | None = None, find_copy: FindCopy | None = None) -> None:
        """Without a till it can say whether a key may spend, and cannot charge it."""
        self._registry, self._till, self._allowances, self._pacer = registry, till, Allowances(self._renew), Pacer()
        self.find_copy = find_copy
        """The orchestrator, which keeps the copies, puts its own here."""
        self._copies: Cache[tuple[str, str], PrivateCopy] = Cache(self._fetch_copy, fresh=30, size=256)
        self._standings: Cache[tuple[str, str], BudgetState] = Cache(
            lambda asked: registry.ask(*asked, BudgetState), fresh=1
        )
        self._tokens: Cache[str, Key] = Cache(
            lambda hashed: registry.ask("", "/internal/keys/lookup", Key, KeyLookup(token_hash=hashed))
        )
        self._keys: Cache[tuple[str, str], Key] = Cache(lambda asked: registry.ask(*asked, Key))
        self._connections: Cache[tuple[str, str, str | None], Connection] = Cache(
            lambda asked: registry.ask(asked[0], asked[1], Connection)
        )
        self._addresses: Cache[tuple[str, AddressOf, str | None], Connection] = Cache(
            lambda asked: registry.ask(asked[0], "/internal/connections", Connection, asked[1])
        )
        self._casts: Cache[tuple[str, str, int | None, str | None, bool], ResolvedAgent] = Cache(
            lambda asked: registry.ask(
                asked[0],
                "/internal/casts",
                ResolvedAgent,
                ResolveRequest(agent=asked[1], version=asked[2], model=asked[3], drafts=asked[4]),
            )
        )
        self._organizations: Cache[str, Organization] = Cache(
            lambda organization: registry.ask(organization, "/internal/organization", Organization)
        )

    def expire(self) -> None:
        """So that whoever changed something through this process sees the change at once."""
        of_keys = (self._tokens, self._keys, self._standings)
        for cache in (*of_keys, self._connections, self._addresses, self._casts, self._organizations):
            cache.expire()

    async def aclose(self) -> None:
        await self._allowances.aclose()
        if self._till:
            await self._till.aclose()

    @property
    def till(self) -> Till:
        assert self._till, "Only the process's own directory charges."
        return self._till

    async def organization(self, identifier: str) -> Organization:
        return await self._organizations.get(identifier)

    async def cast(
        self, organization: str, agent: str, version: int | None = None, model: str | None = None, drafts: bool = False
    ) -> ResolvedAgent:
        """The agent's version, by default its newest, with its live checks planned."""
        return await self._casts.get((organization, agent, version, model, drafts))

    async def key_of(self, token: str) -> Key:
        return await self._tokens.get(token_hash(token))

    async def key(self, organization: str, key_id: str) -> Key:
        return await self._keys.get((organization, f"/internal/keys/{segment(key_id)}"))

    async def payer(self, caller: Caller, named_key: str | None, *agents: str, field: Location = ("key",)) -> str:
        """The id of the key that is charged for work on `agents`, which are identifiers. Refuses on `field`."""
        if caller.person is None:
            if named_key not in (None, caller.key):
                raise invalid(FieldError.at(field, "is for people: a key acts as itself, and cannot name another"))
            return caller.key
        if not named_key:
            raise invalid(FieldError.at(field, "is required: a person has no key, so give the id of one to charge"))
        try:
            key = await self.key(caller.organization, named_key)
        except Refused:
            raise invalid(FieldError.at(field, "is not the id of a key, which starts with KEY-")) from None
        if refusal := key.refusal(now()):
            raise invalid(FieldError.at(field, f"cannot be charged. {refusal}"))
        if beyond := [agent for agent in agents if key.agents is not None and agent not in key.agents]:
            raise invalid(FieldError.at(field, f"names a key that may not use the agent {beyond[0]!r}"))
        return key.id

    async def pace(self, key: Key) -> None:
        """Count one request against the key's rate limit. Raises Refused, with a 429."""
        if key.rate_limit or key.draws_on:
            self._pacer.count(await self._with_makers(key))

    async def usable(self, organization: str, key_id: str) -> Key:
        """For each request of a turn that was admitted, which no limit stops half-way. Raises NotAdmitted."""
        key = await self.key(organization, key_id)
        if refusal := key.refusal(now()):
            raise NotAdmitted(401, refusal)
        return key

    async def admit(self, organization: str, key_id: str) -> None:
        """Whether to accept work for the key. It draws nothing, and may be a second behind. Raises NotAdmitted."""
        for key in await self._with_makers(await self.usable(organization, key_id)):
            target = f"/internal/keys/{segment(key.id)}/standing"
            if key.monthly_limit and (unit := (await self._standings.get((organization, target))).reached):
                raise LimitReached(key, unit, now())

    async def require(self, organization: str, *capabilities: Capability) -> None:
        """For work that outlasts the request that the gateway let in. Raises NotAdmitted."""
        known = await self.organization(organization)
        try:
            known.require(*capabilities)
        except Refused as refusal:
            raise NotAdmitted(403, str(refusal)) from None

    async def tab(
        self,
        organization: str,
        key_id: str,
        agent: str,
        draft: bool = False,
        needs: Sequence[Capability] = (),
        *,
        counted: bool = True,
    ) -> Tab:
        """The one step that every turn and judge call passes before it spends anything. Raises NotAdmitted.

        All of them need the capability `agents`. `needs` names any others. A request that is not `counted` goes on
        with a turn that has been.
        """
        await self.require(organization, "agents", *needs)
        key, accounts = await self.usable(organization, key_id), []
        if key.monthly_limit or key.draws_on:
            limited = [one for one in await self._with_makers(key) if one.monthly_limit]
            accounts = await self._allowances.with_some_left(limited, counted=counted)
        payer = (organization, key_id, now().date(), agent, draft)
        return Tab(payer, accounts, self._allowances, self.till, counted=counted)

    async def model_connection(self, organization: str, model_id: str, run: str | None) -> Connection:
        """Each run has its own entry, so that it never calls an address that was replaced before it started."""
        if own := await self._private(organization, run, model_id):
            return own
        return await self._connections.get((organization, f"/internal/models/{model_id}/connection", run))

    async def connection_to(self, organization: str, address: AddressOf, run: str | None) -> Connection:
        """To a tool's server, or to the service of an `http` check. Its `url` is the one to call."""
        key = address_key("evaluation" if address.evaluation else "agent", address.url)
        if own := await self._private(organization, run, key):
            return own
        return await self._addresses.get((organization, address, run))

    async def connection_of(self, organization: str, cast: ResolvedAgent, run: str | None) -> Connection:
        """To the agent's model, or else to its endpoint."""
        if cast.model:
            return await self.model_connection(organization, cast.model.id, run)
        if own := await self._private(organization, run, cast.agent.id):
            return own
        target = f"/internal/agents/{cast.agent.id}/versions/{cast.agent.version}/connection"
        return await self._connections.get((organization, target, run))

    async def _private(self, organization: str, run: str | None, key: str) -> Connection | None:
        if run is None or not is_private(run):
            return None
        return (await self._copies.get((organization, run))).connections.get(key)

    async def _fetch_copy(self, asked: tuple[str, str]) -> PrivateCopy:
        assert self.find_copy, "Only the process's own directory knows private runs."
        return await self.find_copy(*asked)

    async def _with_makers(self, key: Key) -> list[Key]:
        return [key, *[await self.key(key.organization, maker) for maker in key.draws_on]]

    async def _renew(self, key: Key, renewal: AllowanceRequest) -> Allowance:
        target = f"/internal/keys/{segment(key.id)}/allowance"
        return await self._registry.ask(key.organization, target, Allowance, renewal)


async def directory_of(context: Context) -> Directory:
    """The process's one directory."""
    return await context.shared.get(_open, context)


def _open(context: Context) -> AbstractAsyncContextManager[Directory]:
    async def ask_orchestrator(organization: str, run: str) -> PrivateCopy:
        return await context.peer("orchestrator").ask(organization, f"/internal/runs/{run}/copy", PrivateCopy)

    return aclosing(Directory(context.peer("registry"), Till(context), ask_orchestrator))
