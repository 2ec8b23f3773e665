from contextlib import ExitStack
from functools import cache

import pytest

from tests.e2e.conftest import agent, judge, name  # noqa: F401
from tests.support.deployments import WAYS, deploy

pytest.register_assert_rewrite("tests.faults.trial")


@pytest.fixture(scope="package")
def deployment_for(request, tmp_path_factory):
    """One deployment of each way, started at first use. A test leaves all of its processes running."""
    with ExitStack() as stack:
        yield cache(
            lambda way: stack.enter_context(deploy(way, request, tmp_path_factory.mktemp(way), RUNJURY_LEASE_SECONDS=2))
        )


@pytest.fixture(params=WAYS)
def deployment(request, deployment_for):
    running = deployment_for(request.param)
    yield running
    running.revive()
    assert running.dead_letters() == []


@pytest.fixture
def trial(deployment, agent, judge):  # noqa: F811
    # Not above, where it would come before its assertions are registered for rewriting.
    from tests.faults.trial import Trial

    return Trial(deployment, agent, judge)
