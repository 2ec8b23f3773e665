"""Fills the templates. Other people's text is escaped, and the page's policy lets nothing else run or load."""

import base64
import html
import json
from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from runjury.reports import differences, summary
from runjury.reports.findings import state_of, tally
from runjury.reports.html.sections import Section, of_runs
from runjury.reports.text import count, percent, rate, visible
from runjury_contracts.runs.misses import CUT_OFF
from runjury_contracts.runs.runs import Report
from runjury_contracts.runs.statistics import Comparison

MOST_CASES_IN_A_NOTEBOOK = 300
"""An output is stored in the notebook's file, and travels to the browser whenever that is opened."""
_MOST_CHARACTERS = 20_000
_FRAME = "width:100%;height:720px;resize:vertical;box-sizing:border-box;border:1px solid #8884;border-radius:8px"


def to_html(reports: Sequence[Report], comparisons: Sequence[Comparison] = ()) -> str:
    return b"".join(html_pieces(of_runs(reports, comparisons, {}))).decode()


def html_pieces(sections: Sequence[Section]) -> Iterator[bytes]:
    stream = _template().stream(sections=sections)
    stream.enable_buffering(200)
    return (piece.encode() for piece in stream)


def framed(section: Section) -> str:
    """In a frame with no origin, so that page and notebook can neither restyle nor read each other."""
    page = _template().render(sections=[section.abridged(MOST_CASES_IN_A_NOTEBOOK)])
    source = html.escape(page)
    return f'<iframe title="Runjury report" sandbox="allow-scripts" style="{_FRAME}" srcdoc="{source}"></iframe>'


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("runjury.reports.html"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    environment.filters |= {"counted": count, "percent": percent, "rate": rate, "text": _text}
    environment.globals |= {
        "style": _asset("report.css"),
        "script": _asset("report.js"),
        "CUT_OFF": CUT_OFF,
        "differences": differences,
        "summary": summary,
        "state_of": state_of,
        "tally": tally,
    }
    return environment.get_template("report.html")


def _asset(name: str) -> dict[str, str]:
    source = (files("runjury.reports.html") / "templates" / name).read_text(encoding="utf-8")
    digest = base64.b64encode(sha256(source.encode()).digest()).decode()
    return {"source": Markup(source), "hash": f"sha256-{digest}"}


def _text(value: object, most: int = _MOST_CHARACTERS) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= most else f"{text[:most]}… ({count(len(text) - most, 'more character')})"
