"""What services need from the registry on every turn, cached so that a turn does not wait for it."""

import hashlib
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import AbstractAsyncContextManager, aclosing
from datetime import datetime

from runjury_base.ids import is_private
from runjury_base.problems import FieldError, Location, Refused, Unavailable, invalid
from runjury_billing.allowances import Allowances, LimitReached, NotAdmitted
from runjury_billing.charges import Charge, UsageBuffer
from runjury_billing.rate_limits import KeyRateLimiter
from runjury_contracts.access.callers import Caller, Capability, Organization, Scope, includes
from runjury_contracts.access.keys import Key, KeyLookup
from runjury_contracts.agents.models import AddressOf, Connection
from runjury_contracts.agents.resolved import AgentNames, ResolvedAgent, ResolvedAgents, ResolveRequest, Successors
from runjury_contracts.billing.allowances import Allowance, AllowanceRequest, BudgetState
from runjury_contracts.billing.prices import Prices
from runjury_contracts.runs.private import PrivateCopy, address_key
from runjury_kit.addresses import Addresses
from runjury_kit.cache import Cache, Patience
from runjury_kit.database.columns import now
from runjury_kit.database.statements import chunks
from runjury_kit.peers import segment
from runjury_kit.service import Context
from runjury_kit.transport import Document

FindCopy = Callable[[str, str], Awaitable[PrivateCopy]]
"""Takes an organization and the id of one of its private runs."""
_AgentKey = tuple[str, str, int | None, str | None, bool]
_AGENTS_IN_A_CALL = 100
_EMBEDDED_AGENT_SECONDS = 60
"""With one process, every change to an agent passes through it and expires the cache."""
_GATEWAY_PATIENCE_SECONDS = 1
"""How long a caller waits for a registry that has gone silent, if what it needs is known from before."""


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class Directory:
    """The process's view of the registry. Get it with `directory_of`.

    Each method raises Refused for what does not exist, and Unavailable when nothing recent enough is known.
    """

    def __init__(self, context: Context) -> None:
        self._context = context
        self._registry = context.peer("registry")
        self._allowances = Allowances(self._renew)
        self._rate_limiter = KeyRateLimiter()
        self.usage = UsageBuffer(context)
        self.find_copy: FindCopy = self._ask_for_copy
        """The orchestrator, which keeps the copies of private runs, puts its own function here."""

        fresh = context.settings.cache_seconds
        has_callers = context.service == "gateway" and not context.embedded
        self._patience = patience = Patience(_GATEWAY_PATIENCE_SECONDS if has_callers else None)
        self._tokens = Cache(self._fetch_key_by_hash, fresh=fresh, patience=patience)
        self._keys = Cache(self._fetch_key, fresh=fresh, patience=patience)
        self._budgets = self._cache_of(BudgetState, fresh / 2)
        self._connections = Cache(self._fetch_connection, fresh=fresh, patience=patience)
        agent_seconds = _EMBEDDED_AGENT_SECONDS if context.embedded else fresh
        self._agents = Cache(self._fetch_agent, fresh=agent_seconds, patience=patience)
        self._organizations = self._cache_of(Organization, fresh)
        self._prices = self._cache_of(Prices, fresh)
        self._successors = self._cache_of(Successors, 0)
        self._copies = Cache[tuple[str, str], PrivateCopy](lambda asked: self.find_copy(*asked), fresh=30, size=256)

    def expire(self) -> None:
        """Forget what is cached, so that whoever changed something through this process sees the change at once."""
        for cache in (
            self._tokens,
            self._keys,
            self._budgets,
            self._connections,
            self._agents,
            self._organizations,
            self._prices,
        ):
            cache.expire()

    async def aclose(self) -> None:
        await self._allowances.aclose()
        await self.usage.aclose()

    async def organization(self, identifier: str) -> Organization:
        return await self._organizations.get((identifier, "/internal/organization"))

    async def prices(self, organization: str) -> Prices:
        """Those of the organization's models. It raises no Refused: a turn is worth keeping without its cost."""
        try:
            return await self._prices.get((organization, "/internal/prices"))
        except Refused:
            return Prices()

    async def agent(
        self, organization: str, agent: str, version: int | None = None, model: str | None = None, drafts: bool = False
    ) -> ResolvedAgent:
        """The agent's version, by default its newest, with its live checks planned."""
        return await self._agents.get((organization, agent, version, model, drafts))

    async def newest_agents(self, organization: str, agents: Iterable[str]) -> dict[str, ResolvedAgent]:
        """As `agent` for many, by their names. It never raises: ask `agent` for any that is left out."""

        async def fetch(due: list[_AgentKey]) -> dict[_AgentKey, ResolvedAgent]:
            found: dict[str, ResolvedAgent] = {}
            for some in chunks((key[1] for key in due), _AGENTS_IN_A_CALL):
                names = AgentNames(agents=some)
                found |= (
                    await self._registry.ask(organization, "/internal/casts/newest", ResolvedAgents, names)
                ).agents
            return {key: found[key[1]] for key in due if key[1] in found}

        keys: list[_AgentKey] = [(organization, agent, None, None, False) for agent in agents]
        return {key[1]: resolved for key, resolved in (await self._agents.get_many(keys, fetch)).items()}

    async def successors(self, organization: str) -> dict[str, datetime]:
        """See `Successors`. It never raises: what a deleted agent left is listed without the registry too."""
        try:
            return (await self._successors.get((organization, "/internal/successors"))).since
        except (Refused, Unavailable):
            return {}

    async def key_of(self, token: str) -> Key:
        return await self._tokens.get(token_hash(token))

    async def key(self, organization: str, key_id: str) -> Key:
        return await self._keys.get((organization, key_id))

    async def payer(
        self,
        caller: Caller,
        named_key: str | None,
        *agents: str,
        field: Location = ("key",),
        scopes: Sequence[Scope] = (),
    ) -> str:
        """The id of the key that is charged for work on `agents`, which are identifiers. Refuses on `field`.

        A key that a person names needs one of `scopes`, if any are given.
        """
        if caller.person is None:
            if named_key not in (None, caller.key):
                raise invalid(FieldError.at(field, "is for people: a key acts as itself, and cannot name another"))
            return caller.key
        if not named_key:
            raise invalid(FieldError.at(field, "is required: a person has no key, so choose one to charge"))
        try:
            key = await self.key(caller.organization, named_key)
        except Refused:
            raise invalid(FieldError.at(field, "is not the id of a key, which starts with KEY-")) from None
        if refusal := key.refusal(now()):
            raise invalid(FieldError.at(field, f"cannot be used. {refusal} Choose another key."))
        if beyond := [agent for agent in agents if key.agents is not None and agent not in key.agents]:
            raise invalid(FieldError.at(field, f"names a key that may not use the agent {beyond[0]!r}. Choose another"))
        if scopes and not any(includes(key.scopes, scope) for scope in scopes):
            lack = f"names a key that may not take turns. Choose one with the scope {scopes[0]!r}"
            raise invalid(FieldError.at(field, lack))
        return key.id

    async def pace(self, key: Key, limiter: KeyRateLimiter | None = None) -> None:
        """Count one request against the key's rate limit, apart in a `limiter`. Raises Refused, with a 429."""
        if key.rate_limit or key.draws_on:
            (self._rate_limiter if limiter is None else limiter).count(await self._with_makers(key))

    async def usable(self, organization: str, key_id: str) -> Key:
        """The key, if it is still valid. It asks no limit, since none stops a turn half-way. Raises NotAdmitted."""
        key = await self.key(organization, key_id)
        if refusal := key.refusal(now()):
            raise NotAdmitted(401, refusal)
        return key

    async def admit(self, organization: str, key_id: str) -> None:
        """Raise NotAdmitted unless the key may start new work. It draws nothing, and may be a second behind."""
        for key in await self._with_makers(await self.usable(organization, key_id)):
            target = f"/internal/keys/{segment(key.id)}/standing"
            if key.monthly_limit and (unit := (await self._budgets.get((organization, target))).reached):
                raise LimitReached(key, unit, now())

    async def require(self, organization: str, *capabilities: Capability) -> None:
        """Raise NotAdmitted for a missing capability, in work that outlasts the request that the gateway let in."""
        known = await self.organization(organization)
        try:
            known.require(*capabilities)
        except Refused as refusal:
            raise NotAdmitted(403, str(refusal)) from None

    async def charge(
        self,
        organization: str,
        key_id: str,
        agent: str,
        draft: bool = False,
        needs: Sequence[Capability] = (),
        *,
        counted: bool = True,
    ) -> Charge:
        """The charge for a turn or a judge call, which each gets before it spends anything. Raises NotAdmitted.

        All of them need the capability `agents`. `needs` names any others. A request that is not `counted` goes on
        with a turn that has been.
        """
        await self.require(organization, "agents", *needs)
        key = await self.usable(organization, key_id)
        accounts = []
        if key.monthly_limit or key.draws_on:
            limited = [one for one in await self._with_makers(key) if one.monthly_limit]
            accounts = await self._allowances.with_some_left(limited, counted=counted)
        payer = (organization, key_id, now().date(), agent, draft)
        return Charge(payer, accounts, self._allowances, self.usage, counted=counted)

    async def model_connection(self, organization: str, model_id: str, run: str | None) -> Connection:
        """A model's address and secrets. Each run caches its own, so it never gets one replaced before it began."""
        if own := await self._private(organization, run, model_id):
            return own
        return await self._connections.get((organization, f"/internal/models/{model_id}/connection", None, run))

    async def connection_to(self, organization: str, address: AddressOf, run: str | None) -> Connection:
        """The connection to a tool's server, or to the service of an `http` check. Its `url` is the one to call."""
        url = Addresses(self._context.keyring, organization).unseal(address.url)
        key = address_key("evaluation" if address.evaluation else "agent", url)
        if own := await self._private(organization, run, key):
            return own
        return await self._connections.get((organization, "/internal/connections", address, run))

    async def connection_of(self, organization: str, resolved: ResolvedAgent, run: str | None) -> Connection:
        """The connection to the agent's model, or else to its endpoint. A function's leads nowhere."""
        if resolved.agent.function:
            return Connection(id=resolved.agent.id, url="")
        if resolved.model:
            return await self.model_connection(organization, resolved.model.id, run)
        if own := await self._private(organization, run, resolved.agent.id):
            return own
        target = f"/internal/agents/{resolved.agent.id}/versions/{resolved.agent.version}/connection"
        return await self._connections.get((organization, target, None, run))

    async def _private(self, organization: str, run: str | None, key: str) -> Connection | None:
        if run is None or not is_private(run):
            return None
        return (await self._copies.get((organization, run))).connections.get(key)

    async def _fetch_key_by_hash(self, hashed: str) -> Key:
        return await self._registry.ask("", "/internal/keys/lookup", Key, KeyLookup(token_hash=hashed))

    async def _fetch_key(self, asked: tuple[str, str]) -> Key:
        organization, key_id = asked
        return await self._registry.ask(organization, f"/internal/keys/{segment(key_id)}", Key)

    def _cache_of(self, answer: type[Document], fresh: float) -> Cache[tuple[str, str], Document]:
        """The registry's answers, by organization and path."""
        return Cache(lambda asked: self._registry.ask(asked[0], asked[1], answer), fresh=fresh, patience=self._patience)

    async def _fetch_connection(self, asked: tuple[str, str, AddressOf | None, str | None]) -> Connection:
        organization, target, address, _run = asked
        return await self._registry.ask(organization, target, Connection, address)

    async def _fetch_agent(self, asked: _AgentKey) -> ResolvedAgent:
        organization, agent, version, model, drafts = asked
        request = ResolveRequest(agent=agent, version=version, model=model, drafts=drafts)
        return await self._registry.ask(organization, "/internal/casts", ResolvedAgent, request)

    async def _ask_for_copy(self, organization: str, run: str) -> PrivateCopy:
        return await self._context.peer("orchestrator").ask(organization, f"/internal/runs/{run}/copy", PrivateCopy)

    async def _with_makers(self, key: Key) -> list[Key]:
        return [key, *[await self.key(key.organization, maker) for maker in key.draws_on]]

    async def _renew(self, key: Key, renewal: AllowanceRequest) -> Allowance:
        target = f"/internal/keys/{segment(key.id)}/allowance"
        return await self._registry.ask(key.organization, target, Allowance, renewal)


async def directory_of(context: Context) -> Directory:
    """The process's one directory."""
    return await context.shared.get(_open, context)


def _open(context: Context) -> AbstractAsyncContextManager[Directory]:
    return aclosing(Directory(context))
