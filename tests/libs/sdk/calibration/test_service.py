"""Calibrating with all of Runjury in this process."""

import io
import json

import pytest
from rich.console import Console

import runjury
from tests.support.data import public_data
from tests.support.mock_server import MockServer, verdict
from tests.support.scripted_judge import ScriptedJudge

GOOD, BAD = {"answer": "Good.", "label": "pass"}, {"answer": "Bad.", "label": "fail"}


@pytest.fixture(scope="module")
def judge():
    with MockServer() as server:
        yield server


@pytest.fixture(scope="module")
async def client(tmp_path_factory, judge):
    async with runjury.AsyncClient.local(tmp_path_factory.mktemp("data")) as opened:
        await opened.apply({"models": [{"identifier": "main", "base_url": judge.url, "name": "mock"}]})
        yield opened


def printed(calibration):
    runjury.print_calibration(calibration, Console(file=(out := io.StringIO()), width=300))
    return out.getvalue()


@pytest.mark.long
@pytest.mark.parametrize(
    "file", ["grounded_begin.jsonl", pytest.param("grounded_summedits.jsonl", marks=pytest.mark.long)]
)
async def test_a_judge_that_knows_the_public_labels_agrees_with_all_of_them(client, judge, file):
    rows = [json.loads(line) for line in public_data(file).read_text().splitlines()]
    grounded = {row["response"].strip() for row in rows if row["grounded"]}
    judge.respond = ScriptedJudge(
        claims=lambda asked: ["True." if asked.data["answer"].strip() in grounded else "False."],
        passes=lambda asked: asked.text == "True.",
    )
    options = {"judge_model": "main", "columns": {"label": "grounded"}}
    result = await runjury.calibrate(client, public_data(file), "hallucination", **options)
    assert [(one.sample_size, one.balanced_accuracy, one.kappa) for one in result.checks] == [(len(rows), 1, 1)]
    assert [example.id for example in result.examples] == [row["id"] for row in rows]
    shown = json.dumps([received.body for received in judge.received])
    assert not any(row["id"] in shown for row in rows)


async def test_a_judge_that_says_nothing_readable_gets_no_figure_and_the_cause_is_shown(client, judge):
    judge.respond = lambda received: "Gibberish"
    result = await runjury.calibrate(client, [GOOD, BAD], "polite_tone", judge_model="main")
    assert [(one.sample_size, one.undecided, one.balanced_accuracy) for one in result.checks] == [(0, 2, None)]
    assert "2: The judge was asked twice" in printed(result)


async def test_one_class_alone_is_warned_of_and_a_judges_words_are_printed_as_text(client, judge):
    judge.respond = lambda received: verdict(0, "[bold]No\nway")
    result = await runjury.calibrate(client, [GOOD], "polite_tone", judge_model="main")
    assert result.warnings == ["Every example should pass. Accuracy needs examples of both."]
    assert "row 1 was failed: [bold]No\\nway" in printed(result)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"answer": "a", "label": 1}\n{"answer": "b", label: 0}', "line 2: is not valid JSON"),
        ('[{"answer": "a", "label": 1}, {"answer": null, "label": 0}]', "item 2: has no value for 'answer'"),
        ('{"answer": "a", "label": 1}\n{"messages": [{"role": "robot"}], "label": 0}', "line 2: messages[0].role: "),
        ("", "is empty"),
    ],
)
async def test_a_malformed_row_is_named_whether_the_client_or_the_server_finds_it(client, tmp_path, content, cause):
    (file := tmp_path / "own.json").write_text(content)
    with pytest.raises(runjury.DatasetError) as refusal:
        await runjury.calibrate(client, file, "safety", judge_model="main")
    assert str(refusal.value).startswith(f"{file}: {cause}")


@pytest.mark.parametrize(("check", "cause"), [("safety", "--judge-model"), ("compare_meaning", "needs `expected`")])
async def test_a_check_that_lacks_its_judge_or_its_expected_answer_is_refused(client, check, cause):
    with pytest.raises(runjury.SetupError, match=cause):
        await runjury.calibrate(client, [GOOD, BAD], check)
