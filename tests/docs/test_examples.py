"""Every fenced example of the manual, so that a new one needs no new test.

Shell, Python and YAML are run in their page's order, against one server and loopback stand-ins. JSON is held to the
schemas. What cannot be run like that is in `exceptions.py`.
"""

import json
from contextlib import closing

import pytest

from tests.docs import stand_ins
from tests.docs.exceptions import NOT_RUN, RUN_ELSEWHERE, exception_for
from tests.docs.pages import PAGES, ROOT, examples
from tests.docs.reader import Reader
from tests.docs.shapes import is_sent
from tests.support.api import eventually
from tests.support.mock_server import MockServer

ALL = [example for page in PAGES for example in examples(page)]
DOCUMENTS = [example for example in ALL if example.language == "json" and not exception_for(example)]
TO_FOLLOW = {page: [one for one in examples(page) if one not in DOCUMENTS and not exception_for(one)] for page in PAGES}
PUBLISHED = {
    "docs/reference/publishing.md": "chat-4711",
    "docs/guides/watch-traces.md": "chat-4714",
    "docs/reference/sdk.md": "chat-4711",
}
"""The thread of each page that publishes a turn. Publishing succeeds even if the turn is then rejected."""
WITHOUT_A_SERVER = {
    "docs/guides/test-a-python-agent.md": ["PASS orders on support", "1 passed"],
    "docs/guides/find-out-why-it-fails.md": [
        "1 of 4 steps passed",
        "2x The archive timed out",
        "1 failure unclassified",
    ],
}
"""The guides that start from an empty folder, each with what it says that its commands print."""


@pytest.fixture
def reader(server, tmp_path):
    with MockServer(stand_ins.respond) as mocks, closing(Reader(tmp_path, server, mocks)) as reading:
        yield reading


@pytest.mark.parametrize("page", [page for page in PAGES if TO_FOLLOW[page]])
@pytest.mark.long
def test_a_reader_can_follow_the_examples_of_a_page(page, reader):
    if page in WITHOUT_A_SERVER:
        reader.work_without_a_server()
    elif page != "README.md":
        reader.take_the_sample_suite()
    for example in TO_FOLLOW[page]:
        try:
            reader.follow(example)
        except Exception as error:
            error.add_note(f"In the example at {example.place}:\n{example.text}")
            raise
    for promised in WITHOUT_A_SERVER.get(page, ()):
        assert promised in reader.printed
    if page in PUBLISHED:
        [turn] = eventually(lambda: reader.api.items("/v1/turns", thread=PUBLISHED[page]))
        assert (turn["agent"], turn["origin"], bool(turn["answer"])) == ("support", "published", True)
    assert reader.api.items("/v1/events/rejected") == []


@pytest.mark.parametrize("example", DOCUMENTS, ids=lambda example: example.place)
def test_json_in_the_manual_is_what_runjury_sends(example, openapi):
    assert is_sent(json.loads(example.text), openapi)


@pytest.mark.parametrize("wrong", [{"nmae": "no-iban"}, {"name": "no-iban", "passed": "many"}])
def test_a_wrong_field_deep_in_json_is_noticed(wrong, openapi):
    assert is_sent({"agent": "support", "window": "7d", "checks": [{"name": "no-iban"}]}, openapi)
    assert not is_sent({"agent": "support", "window": "7d", "checks": [wrong]}, openapi)


def test_every_exception_is_still_needed():
    assert {*RUN_ELSEWHERE, *NOT_RUN} - set(map(exception_for, ALL)) == set()
    assert [path for path in RUN_ELSEWHERE.values() if not (ROOT / path).exists()] == []
