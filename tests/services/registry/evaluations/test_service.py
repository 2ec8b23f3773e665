import subprocess
import sys

import pytest

from runjury_base.problems import MOST_ERRORS, Refused
from runjury_contracts.evaluations import test_sets
from runjury_kit.idempotency import attempt_of
from runjury_registry.evaluations import domain, service
from runjury_registry.suites.service import apply_suite
from tests.services.registry.suites.test_without_http import CALLER, SUITE


async def test_a_test_set_is_searched_for_no_more_errors_than_its_refusal_lists(registry, monkeypatch):
    """The search holds the organization's lock, and compiles a pattern for each case."""
    await apply_suite(registry, CALLER, attempt_of(registry.context, CALLER, None), SUITE)
    checked = []
    check_errors = domain.check_errors

    def counted(check, limits):
        checked.append(check)
        return check_errors(check, limits)

    monkeypatch.setattr(domain, "check_errors", counted)
    case = {"question": "Hi", "checks": [{"kind": "matches_pattern", "pattern": "("}]}
    test_set = test_sets.TestSet(methods=[], cases=[case] * 4 * MOST_ERRORS)

    with pytest.raises(Refused) as refusal:
        await service.replace_test_set(registry, CALLER, service.Edit("e"), test_set)

    assert len(checked) == len(refusal.value.problem.errors) == MOST_ERRORS


def test_the_module_that_writes_versions_can_be_imported_before_the_store():
    subprocess.run([sys.executable, "-c", "import runjury_registry.evaluations.versions"], check=True)
