"""A leaderboard, as cells of text for any format."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from runjury.reports.text import excerpt
from runjury_contracts.runs import words
from runjury_contracts.runs.leaderboards import Leaderboard, LeaderboardRow, ScenarioPasses

MOST_SCENARIOS = 20
_UNKNOWN = "unknown"
_FIGURES = ("Pass rate", "95% interval", "Median", "p95", "Tokens in", "Tokens out", "Cost")


class TextTable(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def figures_table(board: Leaderboard) -> TextTable:
    return TextTable(
        ["Agent", *_FIGURES], [[name, *_figures(row)] for name, row in zip(names_of(board), board.rows, strict=True)]
    )


def differing_table(board: Leaderboard, most: int = MOST_SCENARIOS) -> TextTable:
    rows = [[excerpt(one.title, 80), *map(result_of, one.results)] for one in board.differing[:most]]
    return TextTable(["Scenario", *names_of(board)], rows)


def differing_line(board: Leaderboard, most: int = MOST_SCENARIOS) -> str:
    if not board.differing_count:
        return "They differ on no scenario."
    listed = f", of which these are the first {most}" if board.differing_count > most else ""
    return f"They differ on {words.count(board.differing_count, 'scenario')}{listed}:"


def result_of(result: ScenarioPasses) -> str:
    return words.passes(result.passed, result.played)


def names_of(board: Leaderboard) -> list[str]:
    return [excerpt(row.label, 140) for row in board.rows]


def plain_lines(board: Leaderboard) -> Iterator[str]:
    """For a terminal, or wherever else there are only lines of text."""
    yield excerpt(f"{board.evaluation} v{board.evaluation_version}, side by side", 200)
    yield ""
    yield from _aligned(figures_table(board))
    yield ""
    yield from (excerpt(note, 2000) for note in board.notes)
    yield differing_line(board)
    if board.differing:
        yield ""
        yield from _aligned(differing_table(board))


def _aligned(table: TextTable) -> Iterator[str]:
    from rich.cells import cell_len

    lines: Sequence[list[str]] = [table.header, *table.rows]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for first, *rest in lines:
        figures = (cell.rjust(width + 2) for cell, width in zip(rest, widths[1:], strict=True))
        yield first + " " * (widths[0] - cell_len(first)) + "".join(figures)


def _figures(row: LeaderboardRow) -> list[str]:
    usage = row.usage
    interval = row.interval
    return [
        _UNKNOWN if row.pass_rate is None else words.rate(row.pass_rate),
        _UNKNOWN if interval is None else f"{words.rate(interval.low)} to {words.rate(interval.high)}",
        *(_UNKNOWN if time is None else words.duration(time) for time in (row.median_ms, row.p95_ms)),
        *(_UNKNOWN if tokens is None else f"{tokens:,}" for tokens in (usage.input_tokens, usage.output_tokens)),
        _UNKNOWN if usage.cost is None else words.cost(usage.cost),
    ]
