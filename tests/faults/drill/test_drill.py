"""The tests share one drill, and the last of them spoils it."""

import pytest

from tests.faults.drill.drill import FULL, KILLS, SHORT, Drill
from tests.faults.drill.figures import sent_twice, table
from tests.faults.drill.models import LATE
from tests.faults.drill.sabotage import forget_what_was_counted

pytestmark = pytest.mark.timeout(1800)


@pytest.fixture(scope="module")
def drill(request, tmp_path_factory, postgres, kafka):
    form = FULL if request.config.getoption("full_form", False) else SHORT
    with Drill(form, tmp_path_factory.mktemp("drill"), postgres, kafka) as running:
        yield running


def test_faults_under_load_lose_nothing_and_count_nothing_twice(drill):
    audit = drill.play(drill.form.rounds)

    findings = audit.findings()
    print(table(drill, audit, findings))
    assert findings == {}
    assert sent_twice(drill) > 0
    assert drill.cluster.tables_holding(LATE) == []


def test_the_audit_fails_when_idempotence_is_broken_on_purpose(drill):
    forget_what_was_counted(drill.cluster)

    # Alerting is spared, since its notice would not be sent again within a day.
    kills = [[kill] for kill in KILLS if kill != "kill_alerting"] if drill.form is FULL else []
    audit = drill.play([*kills, ["kill_gateway_late"]])

    findings = audit.findings()
    print(table(drill, audit, findings))
    assert findings.keys() == {"pass rates", "trends", "usage"}
