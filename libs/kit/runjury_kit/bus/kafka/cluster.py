"""Reaching the brokers."""

import ssl
from typing import Any

from aiokafka.errors import (
    MessageSizeTooLargeError,
    UnknownTopicOrPartitionError,
)
from faststream.kafka.security import parse_security
from faststream.security import BaseSecurity, SASLOAuthBearer, SASLPlaintext, SASLScram256, SASLScram512

from runjury_base.problems import Unavailable
from runjury_kit.bus.kafka.oauth import TokenProvider
from runjury_kit.settings import Settings, SetupError

RETRY_MS = 500
"""At aiokafka's 100, the clients of one service try a dead broker 300 times a second."""
_MECHANISMS = {"PLAIN": SASLPlaintext, "SCRAM-SHA-256": SASLScram256, "SCRAM-SHA-512": SASLScram512}
_ONLY_FOR_OAUTH = ("token_url", "token_scope", "token_file", "sasl_extensions")
_ONLY_FOR = {"SASL": ("username", "password", *_ONLY_FOR_OAUTH), "SSL": ("ca_file", "cert_file", "key_file")}


def brokers(settings: Settings) -> list[str]:
    return settings.require("kafka_bootstrap").replace(",", " ").split()


def security(settings: Settings) -> BaseSecurity:
    """Raises SetupError, also for a setting that would be ignored: its operator believes that it protects them."""
    protocol = settings.kafka_security_protocol
    for part, names in _ONLY_FOR.items():
        for name in names:
            if part not in protocol and getattr(settings, f"kafka_{name}"):
                raise SetupError(
                    f"RUNJURY_KAFKA_{name.upper()} is set, but RUNJURY_KAFKA_SECURITY_PROTOCOL is {protocol}, "
                    f"which has no {part}."
                )
    tls = _tls(settings) if "SSL" in protocol else None
    if "SASL" not in protocol:
        return BaseSecurity(tls)
    if settings.kafka_sasl_mechanism == "OAUTHBEARER":
        return SASLOAuthBearer(tls)
    for name in _ONLY_FOR_OAUTH:
        if getattr(settings, f"kafka_{name}"):
            raise SetupError(
                f"RUNJURY_KAFKA_{name.upper()} is set, but RUNJURY_KAFKA_SASL_MECHANISM is not OAUTHBEARER."
            )
    username = settings.require("kafka_username")
    password = settings.require("kafka_password")
    return _MECHANISMS[settings.kafka_sasl_mechanism](username, password, tls)


def token_provider(settings: Settings) -> TokenProvider | None:
    return TokenProvider(settings) if isinstance(security(settings), SASLOAuthBearer) else None


def client_options(settings: Settings) -> dict[str, Any]:
    """For any of aiokafka's clients. The certificates are read anew, so that a new client gets renewed ones."""
    return {
        "bootstrap_servers": brokers(settings),
        "retry_backoff_ms": RETRY_MS,
        "sasl_oauth_token_provider": token_provider(settings),
        **parse_security(security(settings)),
    }


def record_bytes(settings: Settings) -> int:
    """The largest event, with room for Kafka's framing."""
    return settings.max_event_bytes + 256 * 1024


def unavailable(error: Exception, settings: Settings) -> Unavailable:
    unprepared = isinstance(error, UnknownTopicOrPartitionError | MessageSizeTooLargeError)
    advice = " Run `runjury migrate`, with the same settings." if unprepared else ""
    if not unprepared and settings.kafka_sasl_mechanism == "OAUTHBEARER":
        # aiokafka takes a broker's refusal of a token for a welcome, and fails on the next request.
        advice = " The brokers may have refused the OAuth token: their log says why."
    return Unavailable(f"Kafka is not available ({type(error).__name__}).{advice}")


def _tls(settings: Settings) -> ssl.SSLContext:
    reading = "RUNJURY_KAFKA_CA_FILE"
    try:
        context = ssl.create_default_context(cafile=settings.kafka_ca_file)
        if settings.kafka_cert_file or settings.kafka_key_file:
            reading = "RUNJURY_KAFKA_CERT_FILE or RUNJURY_KAFKA_KEY_FILE"
            # With no password at all, OpenSSL would ask for one on the terminal.
            context.load_cert_chain(settings.require("kafka_cert_file"), settings.kafka_key_file, password="")
    except OSError as error:
        raise SetupError(f"{reading} cannot be read as unencrypted PEM: {error.strerror}") from None
    return context
