"""What a run of the tests says on a machine that lacks a server."""

import os
import subprocess
import sys

import pytest

from deploy.local.programs import CHECKOUT

NEEDS_KAFKA = "tests/deploy/test_local_kafka.py::test_a_group_resumes_after_its_last_commit"


def run_without_java(**variables):
    environment = os.environ | {"PATH": "", "CI": "", "RUNJURY_TEST_KAFKA_BOOTSTRAP": ""} | variables
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--color=no", NEEDS_KAFKA]
    return subprocess.run(command, cwd=CHECKOUT, env=environment, capture_output=True, text=True, check=False)


@pytest.mark.long
def test_the_summary_ends_with_what_was_skipped_and_how_to_get_it():
    result = run_without_java()

    assert result.returncode == 0
    *_, above_the_totals, _totals = filter(None, result.stdout.splitlines())
    assert above_the_totals.startswith("1 skipped: ")
    assert "apt-get install" in above_the_totals


@pytest.mark.long
def test_in_ci_a_missing_server_fails_the_run():
    result = run_without_java(CI="true")

    assert result.returncode == 1
    assert "Kafka needs Java" in result.stdout
