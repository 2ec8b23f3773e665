import json
from io import StringIO
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rich.console import Console

from runjury import leaderboards, print_leaderboard, read_reports, to_html, to_json, to_junit, to_markdown
from runjury_base.usage import Usage
from runjury_checks.decisions import JudgeCall
from runjury_statistics.reliability import summarize
from tests.libs.sdk.reports.samples import HOSTILE, UNFINISHED, erring, outcome, report, step
from tests.libs.sdk.reports.test_files import outside_code

PRICED = Usage(input_tokens=100, output_tokens=10, cost=0.00001)
RIGHT = step(outcome("passed"))
WRONG = step(outcome("failed"))


def run_on(model, *steps, titles=None, **fields):
    titles = titles or [f"Case {number}" for number in range(len(steps))]
    made = report(
        {title: [one] for title, one in zip(titles, steps, strict=True)}, id=f"RUN-{model}", model=model, **fields
    )
    return made.model_copy(update={"statistics": summarize(made.scenarios)})


def turn(**fields):
    return RIGHT.model_copy(update=fields)


def row_of(*steps):
    [board] = leaderboards([run_on("a", *steps), run_on("b", *steps)])
    return board.rows[0]


def printed(reports):
    console = Console(file=StringIO(), width=200)
    print_leaderboard(*leaderboards(reports), console)
    return console.file.getvalue()


@given(st.lists(st.integers(0, 10_000), min_size=1, max_size=45))
def test_half_the_turns_are_within_the_median_and_95_in_100_within_p95(durations):
    row = row_of(*(turn(duration_ms=duration) for duration in durations))

    assert sum(one < row.median_ms for one in durations) <= len(durations) / 2
    assert sum(one > row.median_ms for one in durations) <= len(durations) / 2
    assert 20 * sum(one < row.p95_ms for one in durations) < 19 * len(durations)
    assert 20 * sum(one <= row.p95_ms for one in durations) >= 19 * len(durations)


def test_a_figure_that_one_answered_turn_lacks_is_unknown():
    unpriced = Usage(input_tokens=100, output_tokens=10)

    assert row_of(turn(usage=PRICED), turn(usage=unpriced)).usage == Usage(input_tokens=200, output_tokens=20)
    assert row_of(turn(usage=PRICED), turn()).usage == Usage()
    assert row_of(erring()).usage == Usage()


def test_errors_and_refusals_make_an_agent_neither_fast_nor_unmetered():
    quick_error = erring().model_copy(update={"duration_ms": 1})
    refused = turn(duration_ms=1, blocked_by=["topics"])

    row = row_of(turn(usage=PRICED), quick_error, refused)

    assert (row.median_ms, row.usage) == (250, PRICED)


def test_what_was_not_decided_is_no_difference():
    stopped = run_on("b", WRONG, UNFINISHED, status="cancelled", verdict=None)

    [board] = leaderboards([run_on("a", RIGHT, RIGHT), stopped])

    assert [one.title for one in board.differing] == ["Case 0"]
    assert "support with b: the run is cancelled" in board.notes[0]


@pytest.mark.parametrize(("losses", "runs", "behind"), [(5, 2, False), (6, 2, True), (6, 3, False), (7, 3, True)])
def test_the_more_runs_there_are_the_more_it_takes_to_be_behind(losses, runs, behind):
    good = [run_on(f"good{number}", *[RIGHT] * losses) for number in range(runs - 1)]

    [board] = leaderboards([run_on("bad", *[WRONG] * losses), *good])

    assert [row.behind for row in board.rows] == [False] * (runs - 1) + [behind]


def test_different_judges_are_pointed_out():
    def judged_by(model):
        judge = JudgeCall(model=model, name=model, prompt_version="1")
        return run_on(model, step(outcome("passed").model_copy(update={"judge": judge})))

    assert "Different judges" in printed([judged_by("a"), judged_by("b")])


def test_only_runs_of_the_same_scenarios_by_different_agents_are_put_side_by_side():
    one = run_on("a", RIGHT)

    assert leaderboards([one, one]) == []
    assert leaderboards([one, run_on("b", RIGHT, titles=["Other"])]) == []
    assert leaderboards([one, run_on("b", RIGHT, evaluation="greetings")]) == []
    assert "leaderboards" not in json.loads(to_json([one]))


def test_every_format_opens_with_the_table_and_shows_nothing_unknown_as_zero(tmp_path):
    reports = [run_on("free", WRONG), run_on("paid", turn(usage=PRICED))]

    paid, free = printed(reports).splitlines()[3:5]
    assert paid.split()[3:] == ["100%", "2.5%", "to", "100%", "250", "ms", "250", "ms", "100", "10", "0.00001"]
    assert free.split()[-3:] == ["unknown"] * 3
    for text, rest in ((to_markdown(reports), "| Result"), (to_html(reports), "<nav"), (to_junit(reports), "<testsu")):
        opening = text.partition(rest)[0]
        assert opening.index("0.00001") < opening.index("unknown") < opening.index("Case 0")
    suites = fromstring(to_junit(reports).encode())
    assert [suite.get("name") for suite in suites] == ["refunds.support.free", "refunds.support.paid"]
    assert [len(suite.findall("*/property[@name='cost']")) for suite in suites] == [0, 1]
    (tmp_path / "out.json").write_text(to_json(reports))
    assert list(json.loads(to_json(reports))) == ["leaderboards", "runs"]
    assert read_reports(tmp_path / "out.json") == reports


def titled(title):
    return [run_on("a", RIGHT, titles=[title]), run_on("b", WRONG, titles=[title])]


@given(st.text(min_size=1, max_size=30))
@settings(max_examples=15)
@example(HOSTILE)
@example("--> <!-- ---")
def test_a_title_stays_text(title):
    assert outside_code(to_markdown(titled(title))) == outside_code(to_markdown(titled("Plain")))
    assert len(fromstring(to_junit(titled(title)).encode())) == 2
    assert printed(titled(title)).count("\n") == printed(titled("Plain")).count("\n")


def test_a_title_is_no_markup_in_the_page():
    assert "<img src=x>" not in to_html(titled("<img src=x>"))
