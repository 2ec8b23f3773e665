import pytest

from runjury import SetupError, to_json
from runjury_cli.baselines import Baseline
from tests.libs.statistics.plays import run_of


def named(name, **fields):
    evaluation, agent = name.split("/")
    return run_of("P", id=name, evaluation=evaluation, agent=agent, **fields)


@pytest.fixture
def matched(tmp_path):
    def match(reports, wanted):
        (tmp_path / "base.json").write_text(to_json(reports))
        baseline = Baseline([str(tmp_path / "base.json")])
        baseline.match([tuple(name.split("/")) for name in wanted.split()])
        return baseline

    return match


@pytest.mark.parametrize(
    ("held", "wanted", "pairs"),
    [
        ("e/a e/b f/a", "f/a e/b e/a", {"f/a": "f/a", "e/b": "e/b", "e/a": "e/a"}),
        ("e/old f/old", "e/new e/newer", {"e/new": "e/old", "e/newer": "e/old"}),
        ("e/a e/b", "e/a e/c", {"e/a": "e/a"}),
        ("e/a", "e/a added/a", {"e/a": "e/a"}),
        ("e/a", "renamed/a", {"renamed/a": "e/a"}),
    ],
)
def test_a_run_is_held_to_that_of_its_evaluation_and_agent_or_else_to_the_only_one(matched, held, wanted, pairs):
    comparisons = matched([*map(named, held.split())], wanted).compare(map(named, wanted.split()))
    assert {one.after.id: one.before.id for one in comparisons} == pairs


def test_an_evaluation_gets_the_rubrics_of_its_own_baseline(matched):
    baseline = matched([named("e/a", rubrics={"one": ["Is kind"]}), named("f/a", rubrics={"two": ["x"]})], "e/a g/a")
    assert (baseline.rubrics_of("e"), baseline.rubrics_of("g")) == ({"one": ["Is kind"]}, {})


@pytest.mark.parametrize(
    ("held", "cause"),
    [
        ([named("f/a"), named("g/a")], "has runs of f on a, g on a, and none that answers to e on a"),
        ([named("e/a", status="cancelled")], "did not complete"),
        ([named("e/a", scenarios=[])], "nothing passed or failed"),
        ([run_of("U U")], "nothing passed or failed"),
    ],
)
def test_a_baseline_that_cannot_be_compared_with_is_refused(matched, held, cause):
    with pytest.raises(SetupError, match=cause):
        matched(held, "e/a")
