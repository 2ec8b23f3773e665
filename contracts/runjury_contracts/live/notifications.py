"""Where an organization's notices go, and what became of each."""

import re
from datetime import datetime
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, SecretStr, TypeAdapter, ValidationError

from runjury_base.documents import Record, Secret, Spec, Url

NoticeKind = Literal["live_check_failing", "run_problems", "judge_unavailable", "rollout_ended"]
MOST_EMAILS = 50

_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_HOST_LABEL = r"[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?"
_SLACK_HOSTS = ("hooks.slack.com", "hooks.slack-gov.com")


def mail_address(text: str) -> str:
    """One bare address, with its domain in lower case. Raises ValueError."""
    local, _, domain = text.strip().rpartition("@")
    well_formed = re.fullmatch(rf"{_ATOM}(\.{_ATOM})*", local) and re.fullmatch(
        rf"{_HOST_LABEL}(\.{_HOST_LABEL})*", domain
    )
    # Mail software would decode `=?…?=` into another address.
    if not well_formed or "=?" in local:
        raise ValueError("must be one mail address, such as ops@example.com")
    return f"{local}@{domain.lower()}"


def _webhook(secret: SecretStr) -> SecretStr:
    try:
        parts = urlsplit(TypeAdapter(Url).validate_python(secret.get_secret_value()))
    except ValidationError:
        raise ValueError("must be an http:// or https:// address, with no user name or password") from None
    incoming = parts.scheme == "https" and re.fullmatch(r"/services(/[A-Za-z0-9]+){3}", parts.path)
    if parts.hostname in _SLACK_HOSTS and not incoming:
        raise ValueError(f"must have the form of an incoming webhook, https://{parts.hostname}/services/T…/B…/…")
    return secret


class NotificationsSpec(Spec):
    emails: list[Annotated[str, Field(max_length=254), AfterValidator(mail_address)]] = Field(
        [], max_length=MOST_EMAILS
    )
    """Besides the organization's admins."""
    slack_webhook: Annotated[Secret, AfterValidator(_webhook)] | None = None
    """A secret. Left out, the stored one is kept; null removes it."""
    disabled_kinds: list[NoticeKind] = []


class Notifications(Record):
    emails: list[str] = []
    has_slack_webhook: bool = False
    disabled_kinds: list[str] = []


class JudgeOutage(Record):
    """It holds no conversation text and none of the provider's words, since it ends up in mail and chat."""

    judge: str | None = None
    """The model's identifier. The service of an `http` check and the local embedding model have none."""
    agent: str
    check: str
    """This and `agent` name one of the checks that it holds up."""
    since: datetime | None = None
    """Given while judgements wait for it. Without it, outcomes are already undecided."""

    @property
    def culprit(self) -> str:
        return self.judge or f"{self.agent}/{self.check}"


class Notice(Record):
    """Plain text that never holds a question, an answer or a judge's reason."""

    id: str
    kind: NoticeKind | Literal["test"]
    title: str
    text: str
    agent: str | None = None
    first_version: int = Field(1, exclude_if=lambda number: number == 1)
    """For a failing check: tells the agent from a deleted one that had its identifier."""
    check: str | None = None
    judge: str | None = None
    evaluation: str | None = None
    schedule: str | None = None
    run: str | None = None


class RaisedAlert(Notice):
    """A notice, whether or not there was anywhere to send it."""

    created_at: datetime
    of_earlier_agent: bool = Field(False, exclude_if=lambda is_so: not is_so)
    """Its agent was deleted, and another one has that identifier now."""


class Delivery(Record):
    """One notice to one destination."""

    id: str
    notice: Notice
    channel: Literal["mail", "slack", "operator"]
    address: str | None = None
    """Of a mail, or a label for one of the operator's destinations. A webhook's is never shown."""
    status: Literal["pending", "sent", "failed"] = "pending"
    attempts: int = 0
    error: str | None = None
    """Why the last attempt failed."""
    created_at: datetime
    finished_at: datetime | None = None


class Deliveries(Record):
    deliveries: list[Delivery]
