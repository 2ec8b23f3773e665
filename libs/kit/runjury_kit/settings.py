"""The operator's settings: `RUNJURY_*` variables."""

import re
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from runjury_base.documents import Url
from runjury_base.field_errors import explain
from runjury_base.limits import Limits


class SetupError(Exception):
    """Runjury cannot start as it is configured. The message says what to change."""


def _networks(listed: object) -> object:
    if isinstance(listed, str):
        return [ip_network(network, strict=False) for network in listed.replace(",", " ").split()]
    return listed


def _brokers(listed: str) -> str:
    brokers = listed.replace(",", " ").split()
    if not brokers or not all(re.fullmatch(r"([\w.-]+|\[[\w:.%]+\])(:[0-9]{1,5})?", broker) for broker in brokers):
        raise ValueError("must be host:port with no scheme, or several of those separated by commas")
    return listed


def _proxy(url: SecretStr) -> SecretStr:
    if not re.fullmatch(r"https?://([^/@]*@)?([\w.-]+|\[[\w:.]+\])(:[0-9]{1,5})?/?", url.get_secret_value()):
        raise ValueError("must be http://host:port, with user:password@ before the host if the proxy asks for those")
    return url


def _port_or_off(given: object) -> int | str:
    text = str(given).lower()
    if text == "off":
        return text
    if not (re.fullmatch(r"[0-9]{1,5}", text) and 0 < int(text) < 2**16):
        raise ValueError("must be a port from 1 to 65535, or off")
    return int(text)


_Upper = BeforeValidator(str.upper)
_Lower = BeforeValidator(str.lower)


class Settings(BaseSettings, Limits):
    model_config = SettingsConfigDict(env_prefix="RUNJURY_", env_ignore_empty=True, extra="ignore")

    database_url: SecretStr | None = Field(
        None, description="PostgreSQL, as `postgresql://user:password@host:port/database`."
    )
    database_connections: PositiveInt = 8
    """The most connections that one service process opens."""
    database_timeout_seconds: PositiveFloat = 60
    """How long a service waits for one statement before it takes PostgreSQL to be down. `migrate` waits without end."""
    kafka_bootstrap: Annotated[str, AfterValidator(_brokers)] | None = Field(
        None, description="Kafka brokers, as `host:port`, separated by commas."
    )
    kafka_security_protocol: Annotated[Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"], _Upper] = "PLAINTEXT"
    """`PLAINTEXT`, `SSL`, `SASL_PLAINTEXT` or `SASL_SSL`."""
    kafka_sasl_mechanism: Annotated[Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER"], _Upper] = (
        "SCRAM-SHA-512"
    )
    """`PLAIN`, `SCRAM-SHA-256`, `SCRAM-SHA-512` or `OAUTHBEARER`."""
    kafka_username: str | None = Field(None, description="The user with whom SASL signs in to Kafka.")
    kafka_password: SecretStr | None = Field(None, description="The password with which SASL signs in to Kafka.")
    kafka_token_url: Url | None = None
    """Where OAUTHBEARER gets its tokens, with the user and the password as the client's id and secret."""
    kafka_token_scope: str | None = None
    """The scope that OAUTHBEARER asks for."""
    kafka_token_file: Path | None = None
    """In place of a token address, a file that holds a token. It is read for each new connection."""
    kafka_sasl_extensions: str | None = None
    """What OAUTHBEARER sends beside the token, as `name=value` separated by commas."""
    kafka_ca_file: Path | None = None
    """The certificates, in PEM, that vouch for the brokers. Without it, the system's do."""
    kafka_cert_file: Path | None = Field(
        None, description="Runjury's own certificate, in PEM, for brokers that ask for one."
    )
    kafka_key_file: Path | None = None
    """The unencrypted key of Runjury's own certificate, unless it is in the same file."""
    kafka_partitions: PositiveInt = 6
    """Partitions of each topic that `runjury migrate` or the registry creates. An existing topic keeps its own."""
    kafka_replicas: PositiveInt | None = Field(None, le=100)
    """The replicas that each topic must have. By default 3, or 1 on a cluster of one broker."""
    topic_prefix: str = Field("runjury", pattern=r"^[A-Za-z0-9._-]{1,100}$")
    """Starts the name of every topic and consumer group, so that deployments can share a cluster."""
    secret_key: SecretStr | None = Field(
        None,
        description="Encrypts stored secrets and signs calls between services. "
        "Embedded, one is made in the data folder.",
    )
    other_secret_key: SecretStr | None = None
    """A second key that is accepted while you rotate the secret key. Nothing is encrypted or signed with it."""
    bootstrap_key: SecretStr | None = None
    """Becomes the first API key, with every scope. It is ignored once there has been a key."""
    bootstrap_admin: SecretStr | None = None
    """As `email:password`. Becomes the first admin of the organization `default`, and is ignored once there is one."""
    session_seconds: PositiveFloat = Field(12 * 3600, le=365 * 24 * 3600)
    """How long a person stays signed in."""
    allowed_networks: Annotated[list[IPv4Network | IPv6Network], NoDecode, BeforeValidator(_networks)] = []
    """The private ranges in which a deployment may call models and agents, such as `10.0.0.0/8,127.0.0.1`."""
    proxy_url: Annotated[SecretStr, AfterValidator(_proxy)] | None = None
    """The proxy for calls to public hosts, as `http://user:password@host:port`."""
    ca_file: Path | None = None
    """Further authorities, in PEM, that may vouch for models, agents, tools, webhooks and identity providers."""
    gateway_url: Url | None = Field(None, description="Where the console reaches the gateway.")
    registry_url: Url | None = Field(
        None, description="Where the gateway, orchestrator, ingest, judge, aggregator and alerting reach the registry."
    )
    orchestrator_url: Url | None = Field(
        None,
        description="Where the gateway and the judge reach the orchestrator. "
        "If the registry has it too, it can warn of the schedules that a save would stop.",
    )
    judge_url: Url | None = Field(None, description="Where the gateway and the orchestrator reach the judge.")
    aggregator_url: Url | None = Field(
        None, description="Where the gateway, the registry, the orchestrator and the judge reach the aggregator."
    )
    ingest_url: Url | None = Field(None, description="Where the gateway reaches the ingest service.")
    alerting_url: Url | None = Field(None, description="Where the gateway reaches the alerting service.")
    grpc_port: Annotated[int | Literal["off"], PlainValidator(_port_or_off)] | None = None
    """Where `serve` and the gateway take OTLP over gRPC, or `off`. By default 4317, if that is free."""
    trace_quiet_seconds: PositiveFloat = 2
    """How long after its last span a trace that has its root becomes a turn."""
    trace_timeout_seconds: PositiveFloat = 600
    """How long after its last span a trace that lacks its root is recorded as incomplete."""
    trace_hold_seconds: PositiveFloat = Field(3600, le=12 * 3600)
    """How long after its last span a trace's spans are held, so that a late one corrects its turn."""
    guard_wait_seconds: PositiveFloat = Field(30, le=3600)
    """How long an input of the guard route waits for its output, before it is recorded by itself."""
    tool_results_seconds: PositiveFloat = Field(600, le=24 * 3600)
    """How long a chat turn waits for its caller's tool results, before the calls are checked as its answer."""
    max_rejected_bytes: PositiveInt = 256 * 1024 * 1024
    """How many bytes of an organization's rejected events are kept. Past it, the oldest go."""
    public_url: Url | None = None
    """Where people reach Runjury, for links in notices and the return from an identity provider."""
    smtp_url: SecretStr | None = None
    """The mail server for notices, as `smtp://user:password@host:port?from=address`, or `smtps://` for TLS."""
    apprise_urls: SecretStr | None = None
    """Further destinations for notices, as apprise URLs separated by spaces. `sales=URL` is for one organization."""
    outcomes_otlp_endpoint: Url | None = None
    """An OTLP/HTTP collector, without `/v1/logs`, that gets the outcomes of real traffic as evaluation events."""
    outcomes_otlp_headers: SecretStr | None = None
    """Headers for the collector of outcomes, as `name=value`, percent-encoded and separated by commas."""
    embedding_model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    """For local embeddings: a model's name on the Hugging Face Hub, downloaded on first use, or a folder."""
    entailment_model: str = "cross-encoder/nli-deberta-v3-small"
    """For the check `grounded`: a model's name on the Hugging Face Hub, downloaded on first use, or a folder."""
    embedding_piece_characters: PositiveInt = 1500
    """A longer text goes to a model's `/embeddings` route in pieces, since some servers cut it without a word."""
    # Renewing every lease is one statement, and each adds to what PostgreSQL limits.
    worker_slots: PositiveInt = Field(256, le=4096)
    """The most jobs, such as conversations or judgements, that one service process works on at once."""
    # It is also the session with Kafka, and a broker refuses one of over half an hour.
    lease_seconds: PositiveFloat = Field(15, le=1800)
    """How long after a process dies its jobs and partitions pass to another. Partitions take at least 6 seconds."""
    batch_seconds: PositiveFloat = Field(0.25, le=60)
    """How long events and usage gather in a busy process before they are passed on together."""
    rollout_seconds: PositiveFloat = Field(10, le=3600)
    """How often the registry asks for the verdict on each automatic rollout."""
    cache_seconds: PositiveFloat = Field(2, le=60)
    """How long a service goes by what it knows of a key, session, agent or model before it asks the registry again."""
    outcome_timeout_seconds: PositiveFloat = Field(600, le=365 * 24 * 3600)
    """How long a run waits, with nothing moving, for missing outcomes before they become `undecided`."""
    private_copy_seconds: PositiveFloat = Field(3600, le=365 * 24 * 3600)
    """How long after its last use a private run's models and secrets are kept, to grade it again or analyse it."""
    rate_limit_wait_seconds: PositiveFloat = 120
    """How long calls wait for a provider that refuses all of them for its rate limit."""
    outage_wait_seconds: PositiveFloat = 20
    """How long calls wait for a provider that has answered before and is now unavailable."""
    live_wait_seconds: PositiveFloat = 10
    """How long a call waits out a provider's rate limit or outage while a chat caller waits for it."""
    judge_wait_seconds: PositiveFloat = Field(3600, le=365 * 24 * 3600)
    """How long a live turn's checks wait for a judge that is unavailable before they become `undecided`."""
    judge_notice_seconds: PositiveFloat = Field(300, le=365 * 24 * 3600)
    """How long a judge of live turns is unavailable before there is a notice."""
    stall_seconds: PositiveFloat = 120
    """How long a consumer may stand still before `/healthz` fails. Keep it above the database's timeout."""
    shutdown_seconds: PositiveFloat = 30
    """How long open requests and streams get to finish once the process is told to stop."""
    max_open_requests: PositiveInt = 2000
    """How many requests one process serves at once. One more gets 503."""
    max_open_bytes: PositiveInt = 128 * 1024 * 1024
    """Bytes in the bodies of all open requests. Past it, a request gets 503. Two of the largest bodies always fit."""
    max_waiting_events: PositiveInt = 1_000_000
    """How many published turns may wait to be passed on. Past it, publishing gets 503."""
    max_waiting_judgements: PositiveInt = 100_000
    """How many of an organization's live turns may wait for the judge. Past it, their checks are `undecided`."""
    log_format: Annotated[Literal["json", "text"], _Lower] | None = None
    """`json` or `text`. By default JSON for `runjury service`, and otherwise text."""
    log_level: Annotated[Literal["debug", "info", "warning", "error"], _Lower] = "info"
    """`debug`, `info`, `warning` or `error`. Libraries log no more than their warnings."""

    @property
    def limits(self) -> Limits:
        return self

    def require(self, name: str) -> str:
        """The value of a setting that must be there. The error quotes the field's `description`."""
        value: SecretStr | Path | str | None = getattr(self, name)
        if value is None:
            raise SetupError(f"RUNJURY_{name.upper()} is not set. {Settings.model_fields[name].description}")
        return value.get_secret_value() if isinstance(value, SecretStr) else str(value)


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as failure:
        errors = [explain(error, Settings) for error in failure.errors()]
        raise SetupError("; ".join(f"RUNJURY_{error.field.upper()}: {error.message}" for error in errors)) from None
