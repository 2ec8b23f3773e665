"""The tokens with which SASL's OAUTHBEARER signs in to Kafka."""

import asyncio
import time
from urllib.parse import parse_qsl, quote_plus

import aiohttp
from aiokafka.abc import AbstractTokenProvider
from aiokafka.errors import AuthenticationFailedError
from pydantic import BaseModel, Field, ValidationError

from runjury_kit.settings import Settings, SetupError

_TIMEOUT = aiohttp.ClientTimeout(total=10)


class _Granted(BaseModel):
    access_token: str = Field(pattern=r"^[!-~]+$")
    expires_in: float = 0


class TokenProvider(AbstractTokenProvider):  # type: ignore[misc]
    """Reads a file that something else keeps fresh, or asks for OAuth's client credentials grant (RFC 6749, 4.4)."""

    def __init__(self, settings: Settings) -> None:
        if bool(settings.kafka_token_file) == bool(settings.kafka_token_url):
            raise SetupError("OAUTHBEARER needs either RUNJURY_KAFKA_TOKEN_URL or RUNJURY_KAFKA_TOKEN_FILE.")
        if settings.kafka_token_url:
            self._client = [quote_plus(settings.require(name)) for name in ("kafka_username", "kafka_password")]
        self._settings = settings
        self._asking = asyncio.Lock()
        self._token = ""
        self._renew_at = 0.0

    def extensions(self) -> dict[str, str]:
        return dict(parse_qsl(self._settings.kafka_sasl_extensions or "", separator=","))

    async def token(self) -> str:
        """Raises the error by which aiokafka logs the cause and tries again."""
        if file := self._settings.kafka_token_file:
            try:
                return (await asyncio.to_thread(file.read_text, errors="replace")).strip()
            except OSError as error:
                raise AuthenticationFailedError(f"RUNJURY_KAFKA_TOKEN_FILE cannot be read: {error.strerror}") from None
        async with self._asking:
            if time.monotonic() >= self._renew_at:
                granted = await self._ask()
                self._token = granted.access_token
                self._renew_at = time.monotonic() + granted.expires_in / 2
            return self._token

    async def _ask(self) -> _Granted:
        settings = self._settings
        form = {"grant_type": "client_credentials"}
        if settings.kafka_token_scope:
            form["scope"] = settings.kafka_token_scope
        try:
            async with (
                aiohttp.ClientSession(trust_env=True) as session,
                session.request(
                    "POST",
                    settings.require("kafka_token_url"),
                    data=form,
                    headers={"Authorization": aiohttp.encode_basic_auth(*self._client)},
                    timeout=_TIMEOUT,
                    allow_redirects=False,
                ) as reply,
            ):
                if reply.status == 200:
                    return _Granted.model_validate_json(await reply.read())
                cause = f"answered {reply.status}"
        except (aiohttp.ClientError, TimeoutError) as error:
            cause = f"gave no answer ({type(error).__name__})"
        except ValidationError:
            cause = "gave no token"
        raise AuthenticationFailedError(f"RUNJURY_KAFKA_TOKEN_URL {cause}.")
