"""Upgrading a busy deployment of the first release, by the steps of the manual and the changelog."""

from dataclasses import replace

import pytest

from tests.faults.drill.drill import Form
from tests.faults.upgrade.calls import GUARDED, TAKEN
from tests.faults.upgrade.upgrade import AFTER, BEFORE, MIGRATED, Upgrade

pytestmark = pytest.mark.timeout(1800)

FIRST = ["aggregator", "evaluator", "orchestrator"]
OTHERS = ["gateway", "registry", "ingest", "judge", "alerting", "console"]
SHORT = Form([FIRST + OTHERS], lease_seconds=15, outage_seconds=1, seconds_between=1, kafka_batch=2)
FULL = replace(SHORT, outage_seconds=5, seconds_between=5, kafka_batch=15, turns=5000)
LONG_FORMS = {
    "as the chart does": FULL,
    "as the manual says": replace(FULL, rounds=[[name] for name in FIRST + OTHERS], outage_seconds=1),
    # Kubernetes keeps to no order between Deployments.
    "in the worst order": replace(
        FULL, rounds=[["gateway", "console"], ["ingest", "judge"], ["registry", "alerting"], FIRST]
    ),
}


@pytest.mark.parametrize(
    "form",
    [
        pytest.param(SHORT, id="briefly"),
        *(pytest.param(form, id=name, marks=pytest.mark.full_form) for name, form in LONG_FORMS.items()),
    ],
)
def test_an_upgrade_under_load_loses_nothing_and_counts_nothing_twice(form, tmp_path, postgres, kafka):
    with Upgrade(form, tmp_path, postgres, kafka, replicas=1 if form is SHORT else 2) as upgrade:
        audit = upgrade.play(form.rounds)
        findings = audit.findings()

    calls = upgrade.calls
    print(f"\n{calls.table()}\n{len(audit.due):,} turns and {len(upgrade.ledger.runs)} runs were audited.")
    assert findings == {}
    assert GUARDED not in calls.refused()
    assert upgrade.load.refused_turns == []
    assert calls.refused(BEFORE) == calls.refused(AFTER) == set()
    assert calls.refused(MIGRATED).isdisjoint(TAKEN.values())
