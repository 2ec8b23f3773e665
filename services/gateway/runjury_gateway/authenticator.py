"""Finds out who is calling, from a key, a session or a personal token."""

from collections.abc import Mapping

from runjury_base.problems import Refused
from runjury_contracts.access.callers import SCOPES_OF, Caller
from runjury_contracts.access.people import PERSONAL_PREFIX, SESSION_PREFIX, Bearer, TokenLookup
from runjury_directory.client import Directory, token_hash
from runjury_kit.cache import Cache
from runjury_kit.database.columns import now
from runjury_kit.service import Context


class Authenticator:
    def __init__(self, context: Context, directory: Directory) -> None:
        self._registry = context.peer("registry")
        self._directory = directory
        self._bearers = Cache(self._look_up, fresh=context.settings.cache_seconds)

    async def caller_of(self, headers: Mapping[str, str]) -> Caller:
        """Raises Refused for credentials that are missing or not valid, and for a key that is past its rate limit."""
        scheme, _, token = headers.get("authorization", "").partition(" ")
        token = token.strip()
        if scheme.lower() != "bearer" or not token:
            raise Refused(401, "Send an API key or a personal token, as `Authorization: Bearer KEY`.")
        if token.startswith((SESSION_PREFIX, PERSONAL_PREFIX)):
            return await self._person(token)
        return await self._key(token)

    def expire(self) -> None:
        """Forget what is known of the registry, so that a caller's own change holds from their next call."""
        self._directory.expire()
        self._bearers.expire()

    async def _look_up(self, hashed: str) -> Bearer:
        return await self._registry.ask("", "/internal/tokens/lookup", Bearer, TokenLookup(token_hash=hashed))

    async def _key(self, token: str) -> Caller:
        try:
            key = await self._directory.key_of(token)
        except Refused:
            raise Refused(401, "The key is not known.") from None
        if refusal := key.refusal(now()):
            raise Refused(401, refusal)
        await self._directory.pace(key)
        off = (await self._directory.organization(key.organization)).off
        return Caller(
            organization=key.organization, key=key.id, scopes=key.scopes, name=key.name, agents=key.agents, off=off
        )

    async def _person(self, token: str) -> Caller:
        noun = "session" if token.startswith(SESSION_PREFIX) else "personal token"
        try:
            bearer = await self._bearers.get(token_hash(token))
        except Refused:
            raise Refused(401, f"The {noun} is not known, or was ended. Sign in again.") from None
        if bearer.expires_at and bearer.expires_at <= now():
            raise Refused(401, f"The {noun} has expired. Sign in again.")
        person = bearer.person
        return Caller(
            organization=person.organization,
            key="",
            scopes=SCOPES_OF[person.role],
            person=person.id,
            token=bearer.token,
            name=person.email,
            off=(await self._directory.organization(person.organization)).off,
        )
