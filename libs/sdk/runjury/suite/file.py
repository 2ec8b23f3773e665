"""A suite file: its document, the files that it names, and the way back from a place in the document to a line."""

import base64
import json
import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from runjury.suite.document import Conversion, as_typed
from runjury.suite.document import Path as DocumentPath
from runjury.suite.errors import START, Diagnostic, FilePosition, SuiteError, UnreadableFile
from runjury.suite.nodes import Fields, Items, Node
from runjury_base.field_errors import explain, long_lists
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
    _expanded: Mapping[DocumentPath, list[str]] = field(repr=False)

    @property
    def folder(self) -> Path:
        return Path(self.name).parent

    def place(self, errors: Iterable[FieldError]) -> list[Diagnostic]:
        """Give each of the server's errors or warnings its line, in the order of the file."""
        return _in_order(
            Diagnostic(self.name, self.position_of(error.location), error.field, self._without_values(error))
            for error in errors
        )

    def refusal(self, problem: Problem) -> SuiteError:
        return _suite_error(self.name, self.place(problem.errors or [FieldError.at([], problem.detail)]))

    def position_of(self, location: Location) -> FilePosition:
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
    name = os.fspath(path)
    limits = limits or load_settings().limits
    suite = _read(name, environment, limits)
    if promptfoo.is_a_config(suite.document):
        raise SuiteError([Diagnostic(name, None, "", promptfoo.IS_A_CONFIG)])
    if errors := _attach_files(suite.document, suite.folder, limits):
        raise _suite_error(name, suite.place(errors))
    return suite


def _read(name: str, environment: Mapping[str, str], limits: Limits) -> SuiteFile:
    try:
        text = _read_text(Path(name), limits)
        is_json = name.lower().endswith(".json")
        tree = cache(partial(_parse, text, limits, is_json=is_json))
        if is_json and (document := _quick_json(text, limits)) is not None:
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
            for remark in suite.place(field_errors(suite.document))
            if remark.field not in fields and remark.place and remark.place.line not in lines
        ]
        raise _suite_error(name, _in_order(remarks))
    return suite


def _parse(text: str, limits: Limits, *, is_json: bool) -> Fields:
    from runjury.suite.syntax import json_events, yaml_events
    from runjury.suite.tree import build_tree

    events = json_events if is_json else yaml_events
    root = build_tree(events(text, limits), limits) if text.strip() else None
    if root is None:
        raise UnreadableFile(START, "the file is empty; `runjury init` writes one to start from")
    if not isinstance(root, Fields):
        raise UnreadableFile(root.place, "a suite must be a mapping with models, agents and evaluations")
    return root


def _quick_json(text: str, limits: Limits) -> dict[str, Any] | None:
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


def _read_text(path: Path, limits: Limits) -> str:
    data = read_bounded(path, limits, "suite file")
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        place = FilePosition.after(error.object[: error.start].decode(error.encoding, "replace"))
        raise UnreadableFile(place, f"this is not {error.encoding.upper()} text; save the file as UTF-8") from None


def field_errors(document: dict[str, Any]) -> list[FieldError]:
    """What the server would refuse in a file that cannot be sent, so that one attempt shows all its mistakes."""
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


def _attach_files(document: dict[str, Any], folder: Path, limits: Limits) -> list[FieldError]:
    """Give each test set that names a file its `content`. Returns an error for each file that cannot be sent.

    The files travel inside the document, so that applying stays all or nothing.
    """
    errors = []
    evaluations = document.get("evaluations")
    size = 0
    for position, evaluation in enumerate(evaluations if isinstance(evaluations, list) else ()):
        match evaluation:
            case {"test_set": {"file": str(name)} as test_set} if "content" not in test_set:
                try:
                    content = base64.b64encode(read_bounded(folder / name, limits))
                    if (size := size + len(content)) > limits.max_body_bytes:
                        most = limits.describe("max_body_bytes", "bytes")
                        raise UnreadableFile(
                            None, f"in base64, the suite's files are past {most}; use `runjury import`"
                        )
                    test_set["content"] = content.decode()
                except UnreadableFile as error:
                    errors.append(FieldError.at(["evaluations", position, "test_set", "file"], f"{name}: {error}"))
    return errors


def read_bounded(path: Path, limits: Limits, wanted: str = "file") -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.max_body_bytes + 1)
    except IsADirectoryError:
        raise UnreadableFile(None, f"this is a folder; name the {wanted} in it") from None
    except OSError as error:
        raise UnreadableFile(None, f"cannot be read: {error.strerror}") from None
    except ValueError:
        raise UnreadableFile(None, "cannot be read: no file can have this name") from None
    if len(data) > limits.max_body_bytes:
        raise UnreadableFile(None, f"the file is past {limits.describe('max_body_bytes', 'bytes')}")
    return data
