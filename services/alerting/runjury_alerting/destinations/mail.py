"""Mail, through the operator's server.

It is not left to apprise, which reads o'brien@example.com as brien@example.com with a name in front.
"""

import asyncio
import logging
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email.header import Header
from email.utils import formataddr, formatdate, make_msgid
from functools import partial
from typing import Self
from urllib.parse import parse_qsl, unquote, urlsplit

from runjury_alerting.destinations.domain import NotDelivered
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
    """A key of `_PORTS`."""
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
        security = "ssl" if parts.scheme == "smtps" else "insecure"
        # Port 587 is by convention the one that starts in the clear and then switches to TLS.
        if options or port == 587:
            security = "starttls"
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
            raise NotDelivered("No mail server is configured: the operator must set RUNJURY_SMTP_URL.", retryable=False)
        await asyncio.get_running_loop().run_in_executor(self._threads, _submit, self._server, address, notice)


def _submit(server: MailServer, address: str, notice: Notice) -> None:
    import smtplib
    from email.mime.text import MIMEText

    tls = ssl.create_default_context()
    connect = partial(smtplib.SMTP_SSL, context=tls) if server.security == "ssl" else smtplib.SMTP
    # Not EmailMessage, which decodes `=?…?=` in a title and can lose its spaces.
    mail = MIMEText(notice.text, "plain", "utf-8")
    mail["From"] = formataddr(("Runjury", server.sender))
    mail["To"] = address
    mail["Subject"] = Header(" ".join(notice.title.splitlines()), "utf-8", header_name="Subject").encode()
    mail["Date"] = formatdate(usegmt=True)
    mail["Message-ID"] = make_msgid(domain=server.sender.rpartition("@")[2])
    try:
        with closing(connect(server.host, server.port, timeout=TIMEOUT_SECONDS)) as smtp:
            if server.security == "starttls":
                smtp.starttls(context=tls)
            if server.user and server.password:
                smtp.login(server.user, server.password)
            smtp.send_message(mail, server.sender, [address])
            # The mail is taken, so a failed goodbye must not have it sent again.
            with suppress(OSError):
                smtp.quit()
    except (OSError, UnicodeError) as error:
        # The server's own words may name internal hosts, so they are for the operator alone.
        # A UnicodeError's would quote a part of the password.
        cause = str(error) if isinstance(error, OSError) else "The user, password or host cannot be sent as ASCII."
        log.warning("Notice %s was not taken by the mail server: %r", notice.id, cause)
        raise NotDelivered("The mail server could not be reached, or refused the mail.", retryable=True) from None
