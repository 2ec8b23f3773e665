"""Mail, through the operator's server."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import parse_qsl, unquote, urlsplit

from runjury_alerting.domain import NotDelivered
from runjury_contracts.live.notifications import Notice, mail_address
from runjury_kit.settings import Settings, SetupError

log = logging.getLogger(__name__)
CONNECTIONS = 16
TIMEOUT_SECONDS = 30
_PORTS = {"insecure": 25, "ssl": 465, "starttls": 587}


@dataclass(frozen=True)
class MailServer:
    host: str
    port: int
    security: str
    """A key of `_PORTS`, which are apprise's names."""
    sender: str
    user: str | None
    password: str | None = field(repr=False)

    @classmethod
    def parse(cls, url: str) -> Self:
        """Raises SetupError, which never quotes the address, since that may hold a password."""
        try:
            parts = urlsplit(url.strip())
            port = parts.port
        except ValueError:
            raise _refusal("has a host or port that cannot be read. Percent-encode the user and password") from None
        if parts.scheme not in ("smtp", "smtps") or not parts.hostname:
            raise _refusal("must start with smtp://host or smtps://host")
        # A plus is part of an address, not a space.
        options = dict(parse_qsl(parts.query.replace("+", "%2B"), keep_blank_values=True))
        try:
            sender = mail_address(options.pop("from", ""))
        except ValueError:
            raise _refusal("must name the sender, as in ?from=runjury@example.com") from None
        if options not in ({}, {"starttls": "true"}):
            raise _refusal("takes only the options from=ADDRESS and starttls=true")
        if bool(parts.username) != bool(parts.password):
            raise _refusal("must have both a user and a password, or neither")
        # Port 587 is by convention the one that starts in the clear and then switches to TLS.
        security = "starttls" if options or port == 587 else "ssl" if parts.scheme == "smtps" else "insecure"
        user, password = (unquote(part) if part else None for part in (parts.username, parts.password))
        port = port or _PORTS[security]
        return cls(parts.hostname, port, protected(security, password), sender, user, password)


def protected(security: str, password: str | None) -> str:
    """A password waits for TLS. A server that does not offer that gets neither it nor the mail."""
    return "starttls" if password and security == "insecure" else security


def _refusal(fault: str) -> SetupError:
    return SetupError(f"RUNJURY_SMTP_URL {fault}.")


class Mail:
    def __init__(self, settings: Settings) -> None:
        self._server = MailServer.parse(settings.smtp_url.get_secret_value()) if settings.smtp_url else None
        # Not the event loop's few threads: a server that hangs would fill them, and stop checks and name lookups.
        self._threads = ThreadPoolExecutor(CONNECTIONS, thread_name_prefix="mail")

    @property
    def has_server(self) -> bool:
        return self._server is not None

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def send(self, address: str, notice: Notice) -> None:
        """Raises NotDelivered."""
        if self._server is None:
            raise NotDelivered("No mail server is configured: the operator must set RUNJURY_SMTP_URL.", may_pass=False)
        await asyncio.get_running_loop().run_in_executor(self._threads, _submit, self._server, address, notice)


def hush_apprise() -> None:
    """Its records may quote secrets, and give the cause of a failure only at debug level. They go to results alone."""
    own_log = logging.getLogger("apprise")
    own_log.propagate = False
    own_log.setLevel(logging.DEBUG)
    own_log.handlers = own_log.handlers or [logging.NullHandler()]


def _submit(server: MailServer, address: str, notice: Notice) -> None:
    from apprise import Apprise, AppriseAsset, NotifyFormat
    from apprise.plugins.email import NotifyEmail

    hush_apprise()
    plugin = NotifyEmail(  # type: ignore[no-untyped-call]
        host=server.host,
        smtp_host=server.host,
        port=server.port,
        secure_mode=server.security,
        user=server.user,
        password=server.password,
        from_addr="runjury@localhost",
        format=NotifyFormat.TEXT,
        cto=TIMEOUT_SECONDS,
        asset=AppriseAsset(async_mode=False),
    )
    # Set afterwards, because apprise would read o'brien@example.com as brien@example.com with a name in front.
    plugin.from_addr, plugin.targets = ["Runjury", server.sender], [(False, address)]
    with Apprise(plugin).notify(notice.text, notice.title, body_format="text", log_level=logging.DEBUG) as result:
        if not result:
            # The server's own words may name internal hosts, so they are for the operator alone.
            causes = [entry.message for entry in result.logs() if entry.message.startswith("Socket Exception")]
            log.warning("Notice %s was not taken by the mail server: %r", notice.id, causes)
            raise NotDelivered("The mail server could not be reached, or refused the mail.", may_pass=True)
