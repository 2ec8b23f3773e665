"""Who is calling, and passing their call on."""

import asyncio
from urllib.parse import quote

from fastapi import Request, Response
from pydantic import RootModel

from runjury_base.documents import JsonObject
from runjury_base.problems import Problem, Refused
from runjury_contracts.access.callers import SCOPES_OF, Caller
from runjury_contracts.access.people import PERSONAL_PREFIX, SESSION_PREFIX, Bearer, TokenLookup
from runjury_directory.client import Directory, token_hash
from runjury_gateway.needs import capabilities_for, is_open
from runjury_gateway.openapi import merge
from runjury_gateway.owners import SERVICES, no_such_route, owner_of
from runjury_kit.cache import Cache
from runjury_kit.database.columns import now
from runjury_kit.service import Context
from runjury_kit.transport import Reply
from runjury_kit.web.bodies import read_body

_PASSED_IN = ("idempotency-key", "content-type", "ce-")
_PASSED_OUT = ("content-type", "content-disposition", "retry-after", "allow")
_NOBODY = Caller(organization="", key="", scopes=[])
SIGN_IN_BYTES = 64 * 1024


class Door:
    def __init__(self, context: Context, directory: Directory) -> None:
        self._limits = context.settings.limits
        self._strangers_limits = self._limits.model_copy(update={"max_body_bytes": SIGN_IN_BYTES})
        self.peers = {name: context.peer(name) for name in SERVICES}
        self.directory = directory
        self._bearers: Cache[str, Bearer] = Cache(
            lambda hashed: self.peers["registry"].ask(
                "", "/internal/tokens/lookup", Bearer, TokenLookup(token_hash=hashed)
            )
        )

    async def authenticate(self, request: Request) -> Caller:
        """Also refuses a caller whose organization lacks a capability that the path needs."""
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not (token := token.strip()):
            raise Refused(401, "Send an API key or a personal token, as `Authorization: Bearer KEY`.")
        caller = await (self._person if token.startswith((SESSION_PREFIX, PERSONAL_PREFIX)) else self._key)(token)
        if (needed := capabilities_for(request.scope["path"])) is None:
            raise no_such_route()
        caller.require(*needed)
        return caller

    async def openapi(self) -> JsonObject:
        # A service builds its description when it is first asked, which takes a busy one seconds.
        asked = (peer.ask("", "/internal/openapi.json", RootModel[JsonObject], wait=60) for peer in self.peers.values())
        return merge(part.root for part in await asyncio.gather(*asked))

    async def pass_on(self, request: Request) -> Response:
        reply = await (self._sign_in if is_open(request.method, request.scope["path"]) else self._forward)(request)
        return Response(reply.body, reply.status, {n: reply.headers[n] for n in _PASSED_OUT if n in reply.headers})

    async def _forward(self, request: Request) -> Reply:
        caller = await self.authenticate(request)
        owner = owner_of(request.scope["path"])
        headers = {name: value for name, value in request.headers.items() if name.startswith(_PASSED_IN)}
        body = await read_body(request, self._limits)
        reply = await self.peers[owner].forward(caller, request.method, _target(request), headers, body)
        if owner == "registry" and request.method != "GET" and reply.status < 300:
            self.directory.expire()
            self._bearers.expire()
        return reply

    async def _sign_in(self, request: Request) -> Reply:
        body = await read_body(request, self._strangers_limits)
        reply = await self.peers["registry"].forward(_NOBODY, "POST", request.scope["path"], {}, body)
        # Between services 401 means a bad signature, so the registry turns a person away with 403.
        if reply.status == 403:
            raise Refused(401, Problem.model_validate_json(reply.body).detail)
        return reply

    async def _key(self, token: str) -> Caller:
        try:
            key = await self.directory.key_of(token)
        except Refused:
            raise Refused(401, "The key is not known.") from None
        if refusal := key.refusal(now()):
            raise Refused(401, refusal)
        await self.directory.pace(key)
        off = (await self.directory.organization(key.organization)).off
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
            off=(await self.directory.organization(person.organization)).off,
        )


def _target(request: Request) -> str:
    path, query = (quote(request.scope[part], safe="%/&=+") for part in ("raw_path", "query_string"))
    # As everywhere at the edge, NUL becomes U+FFFD.
    return f"{path}?{query}".removesuffix("?").replace("%00", "%EF%BF%BD")
