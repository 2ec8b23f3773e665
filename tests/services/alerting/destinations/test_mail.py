"""Mail, against a real server."""

import socket
import ssl
from contextlib import closing, nullcontext
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address

import pytest
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from runjury_alerting.destinations.apprise_urls import OperatorDestinations
from runjury_alerting.destinations.domain import NotDelivered
from runjury_alerting.destinations.mail import Mail, MailServer
from runjury_contracts.live.notifications import Notice, NotificationsSpec
from runjury_kit.settings import Settings, SetupError
from tests.services.alerting.mailbox import Mailbox

NOTICE = Notice(id="NTC-1", kind="test", title="Tést", text="<b>bold</b> & *so* on")
OPS = "ops@example.com"


async def send(url, address=OPS):
    with closing(Mail(Settings(smtp_url=url))) as mail:
        await mail.send(address, NOTICE)


def one_account(server, session, envelope, mechanism, given):
    return AuthResult(success=(given.login, given.password) == (b"me@example.com", b"p@ss/w+rd"), handled=False)


@pytest.fixture
def tls(tmp_path):
    """A server's context, with a certificate of its own making in `tmp_path`."""
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=mail")
    valid = datetime.now(UTC) - timedelta(days=1), datetime.now(UTC) + timedelta(days=1)
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    unsigned = x509.CertificateBuilder(name, name, key.public_key(), 1, *valid).add_extension(loopback, critical=False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "mail.pem").write_bytes(unsigned.sign(key, hashes.SHA256()).public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "mail.pem")
    return context


@pytest.mark.parametrize(
    "address", [OPS, "o'brien@example.com", "ops+ai@example.com", "root@mail", f"{'o' * 60}@{'p' * 40}.example.com"]
)
async def test_a_mail_is_plain_text_and_goes_to_the_very_address(mailbox, address):
    await send(mailbox.url.replace("runjury@", "runjury+alerts@"), *NotificationsSpec(emails=[address]).emails)
    [mail] = mailbox.to(address)
    assert (mail["From"], mail["To"], mail["Subject"]) == ("Runjury <runjury+alerts@example.com>", address, "Tést")
    assert (mail.get_content_type(), mail.get_content().strip()) == ("text/plain", NOTICE.text)


async def test_a_line_break_in_a_title_adds_no_header(mailbox):
    with closing(Mail(Settings(smtp_url=mailbox.url))) as sender:
        await sender.send(
            OPS, NOTICE.model_copy(update={"title": "One\r\nReply-To: two@example.com", "text": "é" * 2000})
        )
    [mail] = mailbox.to(OPS)
    assert (mail["Subject"], mail["Reply-To"]) == ("One Reply-To: two@example.com", None)
    assert mail.get_content().strip() == "é" * 2000


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("=?utf-8?q?One=0D=0AReply-To:_two@example.com?=", "It failed."),
        ("=?utf-8?q?other_words?= on support", "It failed."),
        ("支援 " * 60 + "failed", "It failed:\nFrom here on\n.\n..\nnothing is lost. 支援"),
    ],
)
async def test_a_title_and_a_text_arrive_as_they_were_written(mailbox, title, text):
    with closing(Mail(Settings(smtp_url=mailbox.url))) as sender:
        await sender.send(OPS, NOTICE.model_copy(update={"title": title, "text": text}))
    [mail] = mailbox.to(OPS)
    assert (mail["Subject"], mail["Reply-To"]) == (title, None)
    assert mail.get_content().splitlines() == text.splitlines()


async def test_a_server_that_never_greets_is_given_up_on(monkeypatch):
    monkeypatch.setattr("runjury_alerting.destinations.mail.TIMEOUT_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(NotDelivered) as failure:
        await send(f"smtp://127.0.0.1:{silent.getsockname()[1]}?from={OPS}")
    assert failure.value.retryable


async def test_starttls_that_is_asked_for_is_never_skipped(mailbox):
    with pytest.raises(NotDelivered):
        await send(f"{mailbox.url}&starttls=true")
    assert mailbox.mails == []


async def test_a_trusted_certificate_of_another_host_is_refused(tls, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "mail.pem"))
    with Mailbox(tls_context=tls) as mailbox, pytest.raises(NotDelivered):
        await send(f"{mailbox.url.replace('127.0.0.1', 'localhost')}&starttls=true")
    assert mailbox.mails == []


@pytest.mark.parametrize(("option", "query"), [("ssl_context", ""), ("tls_context", "&starttls=true")])
async def test_smtps_signs_in_over_tls_and_only_to_a_server_that_it_trusts(tls, tmp_path, monkeypatch, option, query):
    with Mailbox(**{option: tls}, authenticator=one_account, auth_require_tls=bool(query)) as mailbox:
        url = mailbox.url.replace("smtp://", "smtps://me%40example.com:p%40ss%2Fw+rd@") + query
        with pytest.raises(NotDelivered):
            await send(url)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "mail.pem"))
        await send(url)
        assert len(mailbox.to(OPS)) == 1


async def by_apprise(url):
    with closing(OperatorDestinations(Settings(), None)) as operator:
        await operator.send(f"{url.replace('smtp://', 'mailto://')}&to={OPS}&smtp=127.0.0.1", NOTICE)


@pytest.mark.parametrize("sender", [send, by_apprise])
@pytest.mark.parametrize("offered", [True, False], ids=["STARTTLS", "no TLS"])
async def test_a_password_never_travels_in_clear(tls, tmp_path, monkeypatch, sender, offered):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "mail.pem"))
    encrypted = []

    def note(server, session, envelope, mechanism, given):
        encrypted.append(session.ssl is not None)
        return AuthResult(success=True)

    with Mailbox(tls_context=tls if offered else None, authenticator=note, auth_require_tls=False) as mailbox:
        with nullcontext() if offered else pytest.raises(NotDelivered):
            await sender(mailbox.url.replace("smtp://", "smtp://me:hunter2@"))
        assert (encrypted, len(mailbox.mails)) == ([True] * offered, offered)


async def test_a_wrong_password_is_explained_to_the_operator_and_never_logged(tls, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "mail.pem"))
    with Mailbox(tls_context=tls, authenticator=one_account) as mailbox, pytest.raises(NotDelivered):
        await send(mailbox.url.replace("smtp://", "smtp://me:hunter2@"))
    assert ("credentials invalid" in caplog.text, "hunter2" in caplog.text, mailbox.mails) == (True, False, [])


async def test_no_character_of_a_password_that_cannot_be_sent_is_logged(tls, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "mail.pem"))
    with Mailbox(tls_context=tls, authenticator=one_account) as mailbox, pytest.raises(NotDelivered):
        await send(mailbox.url.replace("smtp://", "smtp://me:hunt%C3%A9r@"))
    assert "was not taken" in caplog.text
    assert "xe9" not in caplog.text


async def test_without_a_server_the_failure_names_the_setting_and_is_final():
    with pytest.raises(NotDelivered, match="RUNJURY_SMTP_URL") as failure:
        await send(None)
    assert not failure.value.retryable


@pytest.mark.parametrize(
    ("start", "port", "security"),
    [("smtp://mail", 25, "insecure"), ("smtps://mail", 465, "ssl"), ("smtps://mail:587", 587, "starttls")],
)
def test_scheme_and_port_imply_each_other(start, port, security):
    server = MailServer.parse(f"{start}?from={OPS}")
    assert (server.port, server.security) == (port, security)


@pytest.mark.parametrize(
    ("url", "words"),
    [
        (f"mailto://me:hunter2@mail?from={OPS}", "must start with"),
        ("smtp://me:hunter2@mail", "must name the sender"),
        (f"smtp://me:hunter2/@mail?from={OPS}", "Percent-encode"),
        (f"smtp://hunter2@mail?from={OPS}", "both a user and a password"),
        (f"smtp://mail?from={OPS}&pass=hunter2", "takes only"),
    ],
)
def test_a_bad_server_address_is_explained_without_being_quoted(url, words):
    with pytest.raises(SetupError, match=words) as refusal:
        MailServer.parse(url)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "address", ["ops", "a@b@c", f"{OPS}, {OPS}", f"Ops <{OPS}>", f"{OPS}\nBcc: {OPS}", "a..b@c", "=?utf-8?q?a?=@b.c"]
)
def test_only_one_bare_address_is_a_mail_address(address):
    with pytest.raises(ValueError, match="must be one mail address"):
        NotificationsSpec(emails=[address])
