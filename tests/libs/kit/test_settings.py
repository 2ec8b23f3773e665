from ipaddress import ip_network

import pytest

from runjury_kit.database.postgres import PostgresDatabase
from runjury_kit.settings import Settings, SetupError, load_settings


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MAX_STEPS", "0"),
        ("WORKER_SLOTS", "many"),
        ("WORKER_SLOTS", "20000"),
        ("LEASE_SECONDS", "-1"),
        ("LEASE_SECONDS", "3600"),
        ("OUTCOME_TIMEOUT_SECONDS", "inf"),
        ("OUTCOME_TIMEOUT_SECONDS", "1e12"),
        ("ALLOWED_NETWORKS", "10.0.0.0/8, nearby"),
        ("TOPIC_PREFIX", "a b"),
        ("REGISTRY_URL", "registry:8000"),
        ("KAFKA_BOOTSTRAP", "PLAINTEXT://kafka:9092"),
        ("KAFKA_BOOTSTRAP", "kafka:9092,other:port"),
        ("KAFKA_BOOTSTRAP", ","),
    ],
)
def test_a_bad_setting_is_refused_under_its_variables_name(monkeypatch, name, value):
    monkeypatch.setenv(f"RUNJURY_{name}", value)
    with pytest.raises(SetupError, match=rf"^RUNJURY_{name}: "):
        load_settings()


def test_lists_are_separated_by_commas_and_an_empty_variable_is_unset(monkeypatch):
    monkeypatch.setenv("RUNJURY_ALLOWED_NETWORKS", "10.1.2.3/8, ::1")
    monkeypatch.setenv("RUNJURY_KAFKA_BOOTSTRAP", "kafka-0.svc:9092, [::1]:9093,kafka_2")
    monkeypatch.setenv("RUNJURY_LEASE_SECONDS", "")
    settings = load_settings()
    assert settings.allowed_networks == [ip_network("10.0.0.0/8"), ip_network("::1/128")]
    assert settings.lease_seconds == 15


def test_a_missing_setting_is_named_with_what_it_is_for():
    with pytest.raises(SetupError, match=r"RUNJURY_DATABASE_URL is not set\. PostgreSQL, as "):
        Settings().require("database_url")


def test_no_secret_is_shown():
    settings = Settings(database_url="mysql://me:hunter2@db/x", secret_key="hunter2", bootstrap_key="hunter2")
    with pytest.raises(SetupError, match="must start with postgresql://") as refusal:
        PostgresDatabase(settings, "any")
    assert "hunter2" not in f"{settings!r} {refusal.value}"
