import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from rich.console import Console

from runjury import print_report
from runjury.reports.text import percent
from tests.libs.sdk.reports.samples import HOSTILE, MIXED, erring, outcome, report, saying, step


def shown(report, width=200):
    console = Console(file=io.StringIO(), width=width, color_system=None)
    print_report(report, console)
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
    assert not [c for c in shown(saying(text), width) if c != "\n" and (c < " " or "\x7f" <= c <= "\x9f")]


@pytest.mark.parametrize(("score", "text"), [(100, "100%"), (99.99, "99.9%"), (0.01, "0.1%"), (0, "0%")])
def test_a_score_is_never_rounded_to_all_or_nothing(score, text):
    assert percent(score) == text
