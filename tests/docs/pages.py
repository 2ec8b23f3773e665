"""The manual, parsed."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).resolve().parents[2]
PAGES = ["README.md", *sorted(f"docs/{path.name}" for path in (ROOT / "docs").glob("*.md"))]


def tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text(encoding="utf-8"))


def code_blocks(page, language):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info == language]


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
