import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_base.problems import Refused
from runjury_contracts.access.callers import Caller
from runjury_kit.keyring import SIGNATURE_SECONDS, Keyring

KEYRING, CALLER = Keyring("one"), Caller(organization="acme", key="KEY-1", scopes=["read"])


def assert_refused(header, method="GET", target="/v1/runs"):
    with pytest.raises(Refused) as refusal:
        KEYRING.verify(header, method, target)
    assert refusal.value.problem.status == 401


@given(st.text())
def test_a_sealed_secret_is_read_back_by_any_process_with_the_key(text):
    assert Keyring("one").unseal(KEYRING.seal(text)) == text


def test_a_sealed_secret_shows_nothing_and_another_key_is_named_as_the_cause():
    sealed = KEYRING.seal("hunter2")
    assert "hunter2" not in sealed
    assert sealed != KEYRING.seal("hunter2")
    with pytest.raises(Refused, match="another RUNJURY_SECRET_KEY"):
        Keyring("two").unseal(sealed)


def test_a_signature_is_good_for_its_caller_route_and_key_alone():
    header = KEYRING.sign(CALLER, "GET", "/v1/runs?limit=1")
    assert KEYRING.verify(header, "GET", "/v1/runs") == CALLER
    assert_refused(header, method="DELETE")
    assert_refused(header, target="/v1/keys")
    assert_refused(Keyring("two").sign(CALLER, "GET", "/v1/runs"))
    other = KEYRING.sign(CALLER.model_copy(update={"organization": "other"}), "GET", "/v1/runs")
    assert_refused(f"{other.partition('.')[0]}.{header.partition('.')[2]}")


def test_a_signature_expires_and_cannot_be_extended(monkeypatch):
    claim, expiry, signature = KEYRING.sign(CALLER, "GET", "/v1/runs").split(".")
    monkeypatch.setattr(time, "time", lambda: int(expiry) + 1)
    assert_refused(f"{claim}.{expiry}.{signature}")
    assert_refused(f"{claim}.{int(expiry) + SIGNATURE_SECONDS}.{signature}")


@given(st.text(st.sampled_from(".1aé=") | st.characters(max_codepoint=255)))
def test_any_other_header_is_refused(header):
    assert_refused(header)
