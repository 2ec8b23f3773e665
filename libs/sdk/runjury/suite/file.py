"""A suite file: its document, and the way back from a place in that document to a line."""

import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path as FilePath
from typing import Any

from pydantic import ValidationError

from runjury.suite.attachments import attach_files, read_bounded
from runjury.suite.document import Conversion, Path, as_typed
from runjury.suite.errors import START, Diagnostic, FilePosition, SuiteError, UnreadableFile
from runjury.suite.syntax import Events, json_events, yaml_events
from runjury.suite.tree import Fields, Items, Node, build_tree
from runjury_base.early_errors import long_lists
from runjury_base.field_errors import explain
from runjury_base.json_size import holds_more
from runjury_base.limits import Limits
from runjury_base.problems import MOST_ERRORS, FieldError, Location, Problem
from runjury_base.text import clean_json, without_repeats
from runjury_contracts.evaluations import promptfoo
from runjury_contracts.evaluations.suites import Suite
from runjury_kit.settings import load_settings


@dataclass(frozen=True)
class SuiteFile:
    name: str
    document: dict[str, Any] = field(repr=False)
    """With variables expanded, so it holds secrets."""
    _tree: Callable[[], Fields] = field(repr=False)
    _expanded: Mapping[Path, list[str]] = field(repr=False)

    def place(self, errors: Iterable[FieldError]) -> list[Diagnostic]:
        """Give each of the server's errors or warnings its line, in the order of the file."""
        return _in_order(
            Diagnostic(self.name, self._find(error.location), error.field, self._without_values(error))
            for error in errors
        )

    def refusal(self, problem: Problem) -> SuiteError:
        return _suite_error(self.name, self.place(problem.errors or [FieldError.at([], problem.detail)]))

    def _find(self, location: Location) -> FilePosition:
        """The place of a field's key. For a field that is missing, that of the nearest thing around it."""
        node: Node = self._tree()
        place = node.place
        for part in location:
            if isinstance(node, Fields) and str(part) in node.members:
                place, node = node.members[str(part)]
            elif isinstance(node, Items) and isinstance(part, int) and part < len(node.nodes):
                node = node.nodes[part]
                place = node.place
            else:
                break
        return place

    def _without_values(self, error: FieldError) -> str:
        """Hide what the environment put in this field, should the cause quote it or a piece of it."""
        message = error.message
        for value in self._expanded.get(tuple(error.location), ()):
            for piece in [value.strip(), *re.findall(r"'([^']+)'", message)]:
                if piece and piece in value:
                    message = re.sub(rf"(?<![^\s'\"]){re.escape(piece)}(?!\w)", "…", message)
        return message


def read_suite(
    path: str | os.PathLike[str], *, environment: Mapping[str, str] = os.environ, limits: Limits | None = None
) -> SuiteFile:
    """Read JSON if the name ends in .json, and YAML otherwise. Raises SuiteError.

    What the fields hold is for the server to judge, when the file is applied.
    """
    name, limits = os.fspath(path), limits or load_settings().limits
    suite = _read(name, environment, limits)
    if promptfoo.is_a_config(suite.document):
        raise SuiteError([Diagnostic(name, None, "", promptfoo.IS_A_CONFIG)])
    if errors := attach_files(suite.document, FilePath(name).parent, limits):
        raise _suite_error(name, suite.place(errors))
    return suite


def _read(name: str, environment: Mapping[str, str], limits: Limits) -> SuiteFile:
    try:
        text = _read_text(FilePath(name), limits)
        is_json = name.lower().endswith(".json")
        tree = cache(partial(_parse, text, json_events if is_json else yaml_events, limits))
        if is_json and (document := _as_it_stands(text, limits)) is not None:
            return SuiteFile(name, document, tree, {})
        root = tree()
    except UnreadableFile as error:
        raise SuiteError([Diagnostic(name, error.place, "", str(error))]) from None

    conversion = Conversion(environment)
    suite = SuiteFile(name, conversion.convert(root), tree, conversion.expanded)
    if conversion.errors:
        remarks = [
            Diagnostic(name, place, error.field, error.message) for (place, _), error in conversion.errors.items()
        ]
        lines = {remark.place.line for remark in remarks if remark.place}
        fields = {remark.field for remark in remarks}
        remarks += [
            remark
            for remark in suite.place(_field_errors(suite.document))
            if remark.field not in fields and remark.place and remark.place.line not in lines
        ]
        raise _suite_error(name, _in_order(remarks))
    return suite


def _parse(text: str, events: Callable[[str, Limits], Events], limits: Limits) -> Fields:
    root = build_tree(events(text, limits), limits) if text.strip() else None
    if root is None:
        raise UnreadableFile(START, "the file is empty; `runjury init` writes one to start from")
    if not isinstance(root, Fields):
        raise UnreadableFile(root.place, "a suite must be a mapping with models, agents and evaluations")
    return root


def _as_it_stands(text: str, limits: Limits) -> dict[str, Any] | None:
    """JSON with no mistake, variable or unusually spelled number, as a program writes it, needs no places yet.

    Finding them takes ten times as long as parsing, and generated suites are the large ones.
    """

    def plain(number: str) -> object:
        if isinstance(value := as_typed(number), str):
            raise ValueError
        return value

    with suppress(ValueError, RecursionError):
        if holds_more(text, limits.most_values):
            return None
        document = json.loads(text, parse_int=plain, parse_float=plain, object_pairs_hook=without_repeats)
        # A list that is too long may also be too long to find places in, so that is tried now.
        if any(long_lists(document, limits)):
            return None
        if isinstance(document, dict) and "${" not in json.dumps(document):
            clean_json(document, limits.max_depth)  # Only for its refusals: the server does the cleaning.
            return document
    return None


def _read_text(path: FilePath, limits: Limits) -> str:
    data = read_bounded(path, limits, "suite file")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        place = FilePosition.after(error.object[: error.start].decode(error.encoding, "replace"))
        raise UnreadableFile(place, f"this is not {error.encoding.upper()} text; save the file as UTF-8") from None


def _field_errors(document: dict[str, Any]) -> list[FieldError]:
    """A file that cannot be sent would otherwise reveal its other mistakes only at the next attempt."""
    try:
        Suite.model_validate(document)
    except ValidationError as error:
        return [explain(detail, Suite) for detail in error.errors()[:MOST_ERRORS]]
    return []


def _in_order(remarks: Iterable[Diagnostic]) -> list[Diagnostic]:
    return sorted(remarks, key=lambda remark: remark.place or START)


def _suite_error(name: str, remarks: list[Diagnostic]) -> SuiteError:
    if len(remarks) >= MOST_ERRORS:
        remarks = [*remarks[:MOST_ERRORS], Diagnostic(name, None, "", f"stopped after {MOST_ERRORS} errors")]
    return SuiteError(remarks)
