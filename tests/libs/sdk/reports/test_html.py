import pytest

from runjury.reports.html.page import MOST_CASES_IN_A_NOTEBOOK, framed, html_pieces, of_run, to_html
from runjury_checks.transcripts import ToolCall
from runjury_contracts.runs.analyses import Analysis, Cluster, Member
from tests.libs.sdk.reports.samples import MIXED, UNFINISHED, compared_saying, outcome, report, step
from tests.support.browser import chromium, open_page

MARKUP = (
    '"></summary></details></iframe><img src="x.png" onerror="alert(1)"><script>alert(2)</script>'
    "<style>*{display:none}</style><marquee>{{ 7 * 7 }} &amp;</marquee>"
)


@pytest.fixture(scope="module")
async def browser():
    async with chromium() as running:
        yield running


def analysis_at(turn_id, call, text="Wrong order"):
    member = Member(reason=text, checks=[text], thread="t", turn_id=turn_id, call=call, tool=text, title=text, step=0)
    about = {"category": "Tool calling", "look_at": "prompt", "advice": "Say more.", "tools": [text]}
    cluster = Cluster(id=1, name=text, taxonomy="tool_use", pattern="wrong_tool", count=1, examples=[member], **about)
    facts = {"id": "ANL-1", "status": "completed", "agent": "support", "key": "k", "queued_at": MIXED.queued_at}
    return Analysis(**facts, failures=1, cluster_count=1, clusters=[cluster], notes=[text])


def calling(one, turn_id, text="A-7"):
    calls = [ToolCall(name="first"), ToolCall(name=text, arguments=text, result=text)]
    return one.model_copy(update={"turn_id": turn_id, "tool_calls": calls, "metadata": {text: text}})


def written(tmp_path, section, form="file"):
    page = b"".join(html_pieces([section])) if form == "file" else f"<meta charset=utf-8>{framed(section)}".encode()
    (tmp_path / "report.html").write_bytes(page)
    return tmp_path / "report.html"


@pytest.mark.parametrize("form", ["file", "notebook"])
async def test_markup_shows_as_text_and_nothing_is_fetched(browser, tmp_path, form):
    run, comparison = compared_saying(MARKUP)
    steps = run.scenarios[0].steps
    steps[0] = calling(steps[0], "TRN-1", MARKUP)
    seen = await open_page(browser, written(tmp_path, of_run(run, analysis_at("TRN-1", 1, MARKUP), comparison), form))
    frame = seen.page.frames[-1]

    await frame.locator(".examples a").first.click()
    assert await frame.locator(".case .title").inner_text() == MARKUP
    assert await frame.locator(".case dt:text-is('Answer') + dd").inner_text() == MARKUP
    assert await frame.locator(".case .outcome .outcome .quiet").inner_text() == MARKUP
    assert await frame.locator(".call.found pre").first.inner_text() == f"{MARKUP}({MARKUP})"
    assert await frame.locator("h3").first.inner_text() == MARKUP
    assert await frame.locator("body :is(img, script, style, marquee, iframe)").count() == 0
    assert (seen.requests, seen.complaints) == ([], [])


async def test_cases_come_a_page_at_a_time_and_a_link_reaches_a_call_on_any_page(browser, tmp_path):
    cases = {f"Good {n}": [step(outcome("passed"))] for n in range(60)}
    cases |= {f"Bad {n}": [calling(step(outcome("failed"), answer=f"No{n}."), f"TRN-{n}")] for n in range(130)}
    seen = await open_page(browser, written(tmp_path, of_run(report(cases), analysis_at("TRN-129", 1))))
    page, shown = seen.page, seen.page.locator(".case:visible")
    assert await shown.count() == 100

    await page.locator(".examples a").click()
    assert await page.locator(".case[open] .title").inner_text() == "Bad 129"
    box = await page.locator("#run1-case190-turn1-call2.found").bounding_box()
    assert 0 <= box["y"] < page.viewport_size["height"]

    await page.get_by_label("Failures only (130)").check()
    await page.get_by_text("Show more").click()
    assert await shown.count() == 130
    await page.get_by_label("Search the cases").fill("no17.")
    assert await shown.locator(".title").all_inner_texts() == ["Bad 17"]


async def test_without_scripts_every_case_is_there_with_the_most_pressing_first(browser, tmp_path):
    seen = await open_page(browser, written(tmp_path, of_run(MIXED)), java_script_enabled=False)
    badges = await seen.page.locator(".case > summary .badge:visible").all_inner_texts()
    assert badges == ["✕ failed", "✕ error", "? undecided", "! warning", "✓ passed"]


def test_without_clusters_the_commonest_failures_are_counted_by_check():
    run = report({f"{n}": [step(outcome("failed", name="tone" if n else "length"))] for n in range(3)})
    assert [(one.name, one.count) for one in of_run(run).common_failures] == [
        ("“tone” failed", 2),
        ("“length” failed", 1),
    ]


def test_failures_that_no_cluster_explains_are_mentioned_above_the_clusters():
    analysis = analysis_at("TRN-1", None)
    rest = analysis.clusters[0].model_copy(update={"pattern": "unclassified", "look_at": None, "count": 9})
    analysis = analysis.model_copy(update={"clusters": [rest, *analysis.clusters], "failures": 10, "unclassified": 9})
    page = b"".join(html_pieces([of_run(MIXED, analysis)])).decode()
    assert page.index("9 of 10 failures could not be classified") < page.index("Look at the prompt")


def test_a_case_that_did_not_finish_is_not_shown_as_passed():
    [case] = of_run(report({"Stopped": [step(outcome("passed")), UNFINISHED]})).cases
    assert case.state == "unfinished"


def test_a_notebook_gets_the_worst_cases_and_the_examples_but_the_figures_of_all():
    total = MOST_CASES_IN_A_NOTEBOOK + 10
    run = report({f"Case {n}": [calling(step(outcome("failed")), f"TRN-{n}")] for n in range(total)})
    assert f"{total}×" in framed(of_run(run))
    page = framed(of_run(run, analysis_at(f"TRN-{total - 1}", None)))
    assert (f"Case {total - 1}" in page, f"Case {total - 2}" in page) == (True, False)
    assert "leaves out 9 more cases" in page


def test_controls_and_direction_overrides_are_spelled_out_and_line_breaks_stay():
    page = to_html([report({"t": [step(answer="a\u202eb\x00\r\nc")]})])
    assert "a\\u202eb\\x00\r\nc" in page
