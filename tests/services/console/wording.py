"""Finds the API's wording in what a page says of itself: its refusals, warnings, notices and hints."""

import re
from html.parser import HTMLParser

API_WORDING = re.compile(
    r"""
    \bnull\b | \bNone\b(?!\ [a-z]) | \bLeft\ out,             # values that no form has
    | \b[a-z]+(?:_[a-z]+)+\b                               # a field's name
    | \w\[\d+\] | \b(?:steps|checks|values|tools)\.[a-z]   # a path
    | match\ pattern | \^\[ | `
    | \b(?:GET|PUT|POST|PATCH|DELETE)\ (?:/|to\b) | /v1/(?!chat|traces|events)
    | (?:Input|String|Value)\ should | valid\ (?:integer|string|boolean|dictionary) | unable\ to\ parse
    """,
    re.VERBOSE,
)
_VOID = {"input", "img", "br", "meta", "link", "hr"}


class _OwnWords(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.texts = []
        self._open = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        own = dict(attributes)
        looks = set((own.get("class") or "").split())
        if tag not in _VOID:
            self._open.append("code" if tag in ("code", "pre") else bool(looks & {"refusal", "note", "hint", "empty"}))

    def handle_endtag(self, tag):
        if tag not in _VOID:
            self._open.pop()

    def handle_data(self, data):
        if True in self._open and "code" not in self._open:
            self.texts.append(data.strip())


def api_wording(reply):
    """The sentences that hold some. What is set as code or quoted is a name that a person types, or has typed."""
    is_page = reply.headers.get("content-type", "").startswith("text/html")
    texts = _OwnWords(reply.text).texts if is_page else []
    return [text for text in texts if API_WORDING.search(re.sub(r"“.*?”|'[^' ]*'", "", text))]
