"""The manual, parsed."""

import re
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["README.md", *sorted(path.relative_to(ROOT).as_posix() for path in (ROOT / "docs").rglob("*.md"))]


def tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Example:
    place: str
    language: str
    text: str
    file: str | None
    """The name that the page tells its reader to save it under, from a fence such as ```csv title=cases.csv."""


def examples(page):
    """Every fenced block but those that show what a command prints."""
    found = []
    for token in tokens(page):
        language, _, file = token.info.partition(" title=")
        if token.type == "fence" and language not in ("", "text"):
            found.append(Example(f"{page}:{token.map[0] + 1}", language, token.content, file or None))
    return found


def code_blocks(page, language):
    return [example.text for example in examples(page) if example.language == language]


def links(page):
    return [part.attrs["href"] for token in tokens(page) for part in token.children or [] if part.type == "link_open"]


def anchors(page):
    """As GitHub makes them from headings."""
    parsed = tokens(page)
    headings = [parsed[at + 1].content for at, token in enumerate(parsed) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def rows(page, first_cell):
    """The table rows whose first cell matches the pattern, without their backticks."""
    lines = (ROOT / page).read_text(encoding="utf-8").replace("`", "").splitlines()
    table = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line.startswith("|")]
    return [row for row in table if re.fullmatch(first_cell, row[0])]
