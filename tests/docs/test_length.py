from tests.docs.pages import PAGES, ROOT


def test_the_manual_outside_the_reference_is_under_30_000_words():
    texts = [(ROOT / page).read_text(encoding="utf-8") for page in PAGES if not page.startswith("docs/reference/")]
    assert sum(len(text.split()) for text in texts) < 30_000, "Move details to docs/reference."
