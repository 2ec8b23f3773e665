"""Renders templates, in which every value is escaped. The macros of `parts/` are there without an import."""

from collections.abc import Mapping
from contextvars import ContextVar
from functools import cache
from hashlib import blake2s

from jinja2 import Environment, PackageLoader, StrictUndefined

from runjury_checks.kinds import KINDS
from runjury_console.forms.checks import check_fields, kind_groups, sources_of
from runjury_console.web import formats
from runjury_console.web.assets import asset_url
from runjury_console.web.charts import segments
from runjury_console.web.links import url
from runjury_contracts.runs.report_parts import CUT_OFF
from runjury_contracts.runs.words import CONCLUSIONS

_context: ContextVar[object] = ContextVar("ctx")


class _CurrentContext:
    """Macros are compiled once for all requests, so they reach the present one's `ctx` through this."""

    def __getattr__(self, name: str) -> object:
        return getattr(_context.get(None), name)


def id_of(*parts: object) -> str:
    """An element's id that stays the same from one drawing of a page to the next."""
    return "e" + blake2s(repr(parts).encode(), digest_size=6).hexdigest()


@cache
def environment() -> Environment:
    made = Environment(
        loader=PackageLoader("runjury_console"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.filters |= formats.FILTERS
    functions = (url, asset_url, check_fields, kind_groups, sources_of, id_of, segments)
    made.globals |= {function.__name__: function for function in functions}
    made.globals |= {"ctx": _CurrentContext(), "kind_of": KINDS.get, "CONCLUSIONS": CONCLUSIONS, "CUT_OFF": CUT_OFF}
    made.globals["icon"] = vars(made.get_template("parts/icons.html").module)["icon"]
    # Each part sees those before it.
    for part in ("ui", "charts", "fields", "checks", "talk", "runs", "alerting"):
        made.globals["f" if part == "fields" else part] = made.get_template(f"parts/{part}.html").module
    return made


def render(template: str, ctx: object, context: Mapping[str, object]) -> str:
    before = _context.set(ctx)
    try:
        return environment().get_template(template).render(context)
    finally:
        _context.reset(before)
