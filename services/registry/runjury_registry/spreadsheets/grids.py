"""From rows of cells to entries: finding the header among titles and comments, and what lies under it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from string import ascii_uppercase
from typing import NamedTuple

from runjury_registry.spreadsheets.cells import ColumnMap
from runjury_registry.spreadsheets.entries import FileEntry, SourceFile, quoted
from runjury_spreadsheets.export import CONTINUED, MOST_ROWS

HEADER_WITHIN = 200
_MOST_COLUMNS = 1000
MARKDOWN = re.compile(r"\s*(```\w*|:?-{3,}:?)\s*")
"""A code fence, or the rule under a table's header, in a table that was copied from a chat."""


class Row(NamedTuple):
    number: int
    cells: list[str]
    line: int | None = None
    """In a text file. It runs ahead of the row's number once a cell has held a line break."""

    @property
    def place(self) -> str:
        return f"row {self.number}" + ("" if self.line in (None, self.number) else f" (line {self.line})")

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells[:_MOST_COLUMNS] if cell.strip()]

    @property
    def is_comment(self) -> bool:
        # A lone `#` heads a column of numbers.
        first, *others = self.filled
        return first.startswith("#") and (first != "#" or not others)


class Rank(NamedTuple):
    """How much a row looks like a header."""

    has_question: bool
    uncommented: bool
    knows_several: bool
    has_several: bool


class Header(NamedTuple):
    rank: Rank
    width: int
    row: Row


def find_header(rows: Iterable[Row], column_map: ColumnMap) -> Header | None:
    """The first of the best rows. It need not have a question column, so that a preview can offer its columns."""
    best: Header | None = None
    widest = 0
    for row in takewhile(lambda row: row.number <= HEADER_WITHIN, rows):
        if not (filled := row.filled):
            continue
        known = {name for cell in filled if (name := column_map.field_of(cell))}
        # Under a row that is as wide, a lone `question` is more likely a cell of a column such as `type`.
        among_data = len(known) == 1 and widest >= max(len(filled), 2) and "question" not in column_map.columns
        rank = Rank("question" in known and not among_data, not row.is_comment, len(known) > 1, len(filled) > 1)
        if best is None or rank > best.rank:
            best = Header(rank, len(filled), row)
        if all(rank):
            break
        widest = widest if row.is_comment else max(widest, len(filled))
    return best


def entries_under(header: Row, rows: Iterator[Row], source: SourceFile, column_map: ColumnMap) -> Iterator[FileEntry]:
    titles = _titles(header, source)
    source.headers = dict.fromkeys(titles)
    known = {name: position for position, title in enumerate(titles) if (name := column_map.field_of(title))}
    first_width = None
    for row in islice(rows, MOST_ROWS):
        if row.number == header.number or not "".join(row.cells).strip():
            continue
        if all(MARKDOWN.fullmatch(cell) for cell in row.cells if cell):
            source.warn("markdown", "is a rule or a code fence, and was left out", row.place)
            continue
        if row.number < header.number:
            if not (row.filled and row.is_comment):
                source.warn("title", f"is above the header in row {header.number}, and was left out", row.place)
            continue
        if first_width is None and list(known) == ["question"]:
            asked = "".join(row.cells[known["question"] :][:1])
            if column_map.field_of(asked) == "question" and "?" not in asked:
                raise source.refusal(f"could be the header, and so could row {header.number}; remove one", row.place)
        first_width = first_width or len(row.cells)
        _check_width(row, len(titles), {len(header.cells), first_width}, source)
        if len(titles) > 1 and row.cells[: len(titles)] == header.cells[: len(titles)]:
            source.warn("repeat", "repeats the header, and was left out", row.place)
            continue
        if re.match(r"#(\s|$)", row.cells[0]) and len(row.filled) == 1:
            if known.get("question") != 0:
                continue
            source.warn("comment", "was read as a question, as only rows above the header are comments", row.place)
        cells = dict.fromkeys(titles, "")
        for title, cell in zip(titles, row.cells, strict=False):
            cells[title] += cell
        yield FileEntry(row.number, row.place, cells)
    if next(rows, None):
        raise source.refusal(f"has more than the {MOST_ROWS:,} rows that a spreadsheet holds")


def column_letters(position: int) -> str:
    """`A` for 0, and `AA` for 26."""
    before, last = divmod(position, 26)
    return (column_letters(before - 1) if before else "") + ascii_uppercase[last]


def _titles(header: Row, source: SourceFile) -> Sequence[str]:
    """One for each column. A continuation has the title of the column that it continues."""
    if "".join(header.cells[_MOST_COLUMNS:]).strip():
        raise source.refusal(f"has more than {_MOST_COLUMNS:,} columns", header.place)
    cells = [cell.strip() for cell in header.cells[:_MOST_COLUMNS]]
    while not cells[-1]:
        cells.pop()
    titles: list[str] = []
    for position, cell in enumerate(cells):
        if (continued := CONTINUED.fullmatch(cell)) and titles[-1:] == [continued[1]]:
            titles.append(continued[1])
        elif cell in titles:
            raise source.refusal(f"two columns are called {quoted(cell)}; rename one", header.place)
        else:
            titles.append(cell or f"column {column_letters(position)}")
    return titles


def _check_width(row: Row, named: int, usual: set[int], source: SourceFile) -> None:
    """Even an empty cell too many may mean that a separator in the text has moved the cells after it."""
    if len(row.cells) <= named:
        return
    stray = next((at for at in range(named, len(row.cells)) if row.cells[at].strip()), None)
    if stray is None and len(row.cells) in usual:
        return
    if stray is not None and source.format == "xlsx":
        cause = f"{quoted(row.cells[stray])} is in column {column_letters(stray)}, which has no header; give it one"
    else:
        count = len(row.cells) if stray is None else max(at for at, cell in enumerate(row.cells, 1) if cell.strip())
        cause = f"has {count} cells, but the header has {named}; put quotes around text that holds the separator"
    raise source.refusal(cause, row.place)
