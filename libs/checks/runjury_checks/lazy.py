"""The modules that are slow to load, each imported at its first use, as in `lazy.search.first_span(...)`.

A program that only reads or writes checks then does without RE2, jsonschema and the tables of characters.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from runjury_checks.patterns import matches, search, syntax
    from runjury_checks.schemas import formats, validator
    from runjury_checks.sensitive import finder
    from runjury_checks.text import conditions, holdback, masking, passage, premises, sentences

    __all__ = [
        "conditions",
        "finder",
        "formats",
        "holdback",
        "masking",
        "matches",
        "passage",
        "premises",
        "search",
        "sentences",
        "syntax",
        "validator",
    ]
else:
    _FOLDERS = {
        **dict.fromkeys(["matches", "search", "syntax"], "patterns"),
        **dict.fromkeys(["formats", "validator"], "schemas"),
        **dict.fromkeys(["conditions", "holdback", "masking", "passage", "premises", "sentences"], "text"),
        "finder": "sensitive",
    }

    def __getattr__(name):
        if name not in _FOLDERS:
            raise AttributeError(name)
        module = globals()[name] = import_module(f"runjury_checks.{_FOLDERS[name]}.{name}")
        return module
