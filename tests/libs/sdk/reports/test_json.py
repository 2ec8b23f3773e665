import json

import pytest

from runjury import SetupError, read_reports, to_json
from tests.libs.sdk.reports.samples import MIXED, saying

REPORTS = [MIXED, saying("Déjà 🙂")]
TEXT = to_json(REPORTS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_report_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "r.json").write_text(TEXT, encoding=encoding, newline="\r\n")
    assert read_reports(tmp_path / "r.json") == REPORTS


def test_the_apis_reply_for_one_run_is_a_report_and_a_newer_releases_fields_are_ignored(tmp_path):
    (tmp_path / "r.json").write_text(json.dumps({**MIXED.model_dump(mode="json"), "newer": 1}))
    assert read_reports(tmp_path / "r.json") == [MIXED]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "EOF while parsing"),
        (TEXT[:500].encode(), "EOF while parsing .* at line"),
        (b"<testsuites/>", "line 1 column 1"),
        (b"[" * 100_000, "recursion limit"),
        (b"[]", "must be a mapping"),
        (b'{"agents": []}', "runs: is required"),
        (b'{"runs": []}', "holds no run"),
        (
            TEXT.replace('"repeat": 1', '"repeat": "x"').encode(),
            r"runs\[0\].scenarios\[0\].repeat: must be a whole number",
        ),
        (TEXT.encode("cp1252", "replace"), "invalid unicode .* at line"),
        (TEXT.encode("utf-16")[:-1], "not UTF-16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_any_other_file_is_refused_with_its_name_and_the_cause(tmp_path, content, cause):
    (tmp_path / "r.json").write_bytes(content)
    with pytest.raises(SetupError, match=f"r.json .*{cause}"):
        read_reports(tmp_path / "r.json")


@pytest.mark.parametrize(("name", "cause"), [("missing.json", "No such file"), (".", "Is a directory")])
def test_a_path_that_is_no_file_is_refused(tmp_path, name, cause):
    with pytest.raises(SetupError, match=cause):
        read_reports(tmp_path / name)
