from html import unescape

import pytest
from rich.console import Console

import runjury
from tests.libs.sdk.reports.samples import MIXED


def printed(reports):
    console = Console(width=200, record=True)
    runjury.print_report(reports[0], console)
    return console.export_text()


@pytest.mark.parametrize("write", [printed, runjury.to_markdown, runjury.to_junit, runjury.to_html])
@pytest.mark.parametrize(
    ("fields", "note"),
    [
        ({"draft": True}, "measures a draft"),
        ({"content": "partly_erased"}, "Some of this run's conversations were erased"),
        ({"content": "erased"}, "This run's conversations were erased"),
        ({"content": "expired"}, "have expired"),
    ],
)
def test_every_report_says_once_that_a_run_is_a_drafts_or_has_lost_its_content(write, fields, note):
    assert unescape(write([MIXED.model_copy(update=fields)])).count(note) == 1
    assert note not in unescape(write([MIXED]))


def test_a_comparison_marks_the_side_that_measured_a_draft():
    comparison = runjury.compare(MIXED.model_copy(update={"draft": True, "id": "RUN-0"}), MIXED)
    console = Console(width=200, record=True)
    runjury.print_comparison(comparison, console)

    assert (comparison.before.draft, comparison.after.draft) == (True, False)
    for text in (
        console.export_text(),
        *(write([MIXED], [comparison]) for write in (runjury.to_markdown, runjury.to_html)),
    ):
        assert (text.count("a draft"), ", a draft (RUN-0)" in text) == (1, True)
