from urllib.parse import urlsplit

import pytest

from tests.docs.pages import PAGES, ROOT, anchors, links


@pytest.mark.parametrize("page", [*PAGES, "CHANGELOG.md"])
def test_relative_links_lead_to_a_file_and_a_heading_that_exist(page):
    for link in map(urlsplit, links(page)):
        if not link.scheme:
            target = (ROOT / page).parent / link.path if link.path else ROOT / page
            assert target.exists(), link.geturl()
            assert not link.fragment or link.fragment in anchors(target), link.geturl()


def test_the_readme_or_the_references_index_links_to_every_page():
    indexes = [ROOT / page for page in PAGES if page.endswith("README.md")]
    linked = {(index.parent / urlsplit(link).path).resolve() for index in indexes for link in links(index)}
    assert [page for page in PAGES if ROOT / page not in {*linked, ROOT / "README.md"}] == []
