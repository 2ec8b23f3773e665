import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from rich.console import Console

from runjury import compare, print_comparison, print_report
from runjury_checks.decisions import Part
from runjury_contracts.runs.runs import SimulationReport, Unmatched
from runjury_contracts.runs.words import percent
from tests.libs.sdk.reports.samples import HOSTILE, MIXED, compared_saying, erring, outcome, report, saying, step
from tests.libs.statistics.plays import run_of


def shown(report, width=200, by=print_report):
    console = Console(file=io.StringIO(), width=width, color_system=None)
    by(report, console)
    return console.file.getvalue()


def test_failures_come_first_then_the_checks_and_the_verdict_all_in_words():
    assert shown(MIXED) == (
        "refunds v1 on support v2\n"
        "\n"
        "FAILED      Late refund, step 2\n"
        "  message   Where is my refund?\n"
        "  answer    No idea.\n"
        "  failed    mentions the term (contains): It is not there.\n"
        "\n"
        "ERROR       Crash, step 1\n"
        "  message   Hello\n"
        "  error     The agent answered HTTP 500.\n"
        "  skipped   2 later steps\n"
        "\n"
        "UNDECIDED   Judge down, step 1\n"
        "  message   Where is my refund?\n"
        "  answer    Soon.\n"
        "  undecided mentions the term (contains): The judge is down.\n"
        "\n"
        "WARNING     Curt, step 1\n"
        "  message   Where is my refund?\n"
        "  answer    Soon.\n"
        "  failed    tone (contains, optional): It is not there.\n"
        "\n"
        "Check              Passed  Failed  Undecided  Pass rate\n"
        "mentions the term       2       1          2      66.7%\n"
        "tone                    0       1          0         0%\n"
        "\n"
        "PROBLEMS    Score 37.5%: 3 of 8 steps passed (1 with a warning); 1 failed, 1 erred, 1 undecided, 2 skipped\n"
        "            RUN-1\n"
    )


def test_checks_with_one_name_are_told_apart_by_their_position():
    second = outcome("failed", name="contains").model_copy(update={"position": 1})
    assert "contains (check 2): It is not" in shown(report({"S": [step(outcome("passed", name="contains"), second)]}))


def test_a_large_run_is_cut_short_and_says_so():
    text = shown(report({f"S{n}": [step(outcome("failed", name=f"c{n}"), answer="x" * 9999)] for n in range(500)}))
    assert len(text) < 15_000
    assert "480 more findings" in text
    assert "470 more checks" in text


def test_one_error_in_many_conversations_is_told_once():
    text = shown(report({f"S{n}": [erring()] for n in range(30)}))
    assert text.count("HTTP 500") == 1
    assert "the same error in 29 other conversations" in text


def test_markup_and_escapes_are_shown_rather_than_obeyed():
    assert "  answer    [bold red]x[/] [/nope] :smile: \\x1b[2J\\x9b\\x00" in shown(saying(HOSTILE))


@given(st.text(min_size=1), st.integers(30, 120))
@example(HOSTILE, 80)
def test_no_text_puts_a_control_character_on_the_terminal(text, width):
    run, comparison = compared_saying(text)
    assert not [
        c
        for c in shown(run, width) + shown(comparison, width, print_comparison)
        if c != "\n" and (c < " " or "\x7f" <= c <= "\x9f")
    ]


@pytest.mark.parametrize(("score", "text"), [(100, "100%"), (99.99, "99.9%"), (0.01, "0.1%"), (0, "0%")])
def test_a_score_is_never_rounded_to_all_or_nothing(score, text):
    assert percent(score) == text


def test_repeats_are_summed_up_in_a_few_lines_however_many_scenarios_are_flaky():
    assert (
        "Pass rate   50% of 100 scenarios played 2 times (95% interval 48.6% to 51.4%)\n"
        "pass^k      k=1 50%, k=2 0%\n"
        "pass@k      k=1 50%, k=2 100%\n"
        "Flaky       1 of 2 passed: S0\n"
    ) in (text := shown(run_of("PF " * 100)))
    assert "… and 95 more\n" in text


def test_an_outcome_shows_its_label_and_the_parts_that_did_not_pass():
    parts = [Part(text="Is polite", status="passed"), Part(text="Names a day", status="failed", reason="None named.")]
    missed = outcome("failed", name="mood").model_copy(update={"label": "curt", "parts": parts})
    text = shown(report({"A": [step(missed)], "B": [step(missed), step(outcome("invalid", reason="No keywords."))]}))
    assert "mood (contains, label curt): It is not there.\n  part      failed: Names a day (None named.)\n\n" in text
    assert "  invalid   mentions the term (contains): No keywords.\n" in text
    assert "Labels      mood: 2 curt\n" in text


def test_a_conversation_that_fails_as_a_whole_is_shown_and_counted_though_its_steps_passed():
    run = report({"Talk": [step(answer="Bye.")]})
    simulation = SimulationReport(goal="Get a refund", ending="out_of_turns")
    own = {"outcomes": [outcome("failed")], "checks_about": {0: "14 days"}, "passed": False, "simulation": simulation}
    text = shown(run.model_copy(update={"scenarios": [run.scenarios[0].model_copy(update=own)]}))
    assert (
        "FAILED      Talk, whole conversation\n"
        "  goal      Get a refund\n"
        "  ending    out of turns, 1 turn\n"
        "  last      Bye.\n"
        "  failed    mentions the term (contains): It is not there.\n"
        "  about     14 days\n"
    ) in text
    assert "1 of 1 step passed; 1 whole conversation did not pass" in text


def test_a_regrading_says_what_it_had_no_answers_for():
    run = report({"A": [step()]}, regraded_from="RUN-0", unmatched=[Unmatched(id="B", title="New", cause="added")])
    assert "those of RUN-0\n            1 scenario added since, with no answers to grade: New\n" in shown(run)


def test_a_comparison_sets_the_answers_side_by_side():
    comparison = compare(run_of("P P P", id="RUN-0", agent_version=1, release="abc"), run_of("F P"))
    assert shown(comparison, 80, print_comparison) == (
        "Before      refunds v1 on support v1, release abc (RUN-0)\n"
        "            left out: 1 in this run only\n"
        "After       refunds v1 on support v2 (RUN-1)\n"
        "\n"
        "BROKE       S0, step 1\n"
        "  message   Where is my refund?\n"
        "            Before                           | After\n"
        "  answer    In 14 days.                      | No idea.\n"
        "  why                                        | mentions the term failed: It is\n"
        "                                             | not there.\n"
        "\n"
        "COMPARED    too few cases to tell: 100% to 50% on 2 paired scenarios; 1 broke; p\n"
        "            = 1\n"
    )


def test_a_large_comparison_is_cut_short_and_keeps_room_for_what_was_fixed():
    text = shown(compare(run_of("P " * 300 + "F " * 50), run_of("F " * 300 + "P " * 50)), by=print_comparison)
    assert (text.count("BROKE"), text.count("FIXED")) == (15, 5)
    assert "330 more changes" in text
