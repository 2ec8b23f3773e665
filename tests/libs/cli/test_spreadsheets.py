import json

import pytest


@pytest.mark.long
def test_a_file_is_previewed_imported_run_and_exported_without_a_server(runjury):
    (runjury.folder / "q.csv").write_text("\ufeffbody;Expected response\n\x1b[2JHi;Hi\n", encoding="utf-8")
    runjury("apply", "suite.yaml")

    lost = runjury("import", "greetings", "q.csv", "--preview")
    assert lost.returncode == 2
    assert "Column body: metadata\nColumn Expected response: expected\n" in lost.stdout
    assert lost.stderr.startswith("q.csv: has no question column")

    options = ("import", "greetings", "q.csv", "--column", "question=body", "--method", "contains")
    shown = runjury(*options, "--preview").stdout
    assert "Hi -> contains\nRead 1 case. Nothing was stored." in shown
    assert "\x1b" not in shown
    assert runjury(*options).stdout == "Imported 1 case. greetings has 1, in version 2.\n"

    runjury("export", "greetings", "cases.json")
    assert json.loads((runjury.folder / "cases.json").read_text()) == [{"question": "\x1b[2JHi", "expected": "Hi"}]

    runjury("run", "suite.yaml", "--json", "out.json")
    assert runjury("export", runjury.runs()[0]["id"], "results.csv").returncode == 0
    assert '"Price","1","1","1.50","","1.50","passed"' in (runjury.folder / "results.csv").read_text(encoding="utf-8")

    added = runjury(*options[:-2], "--add-method", "exact_match", "--value", "lang=en")
    assert "Its methods: contains, equals." in added.stderr
    assert "lang: en" in runjury("pull").stdout


def test_bad_input_exits_2_with_its_cause(runjury):
    for arguments, cause in [
        (("import", "e", "gone.csv"), "gone.csv: cannot be read: No such file"),
        (("import", "e", "q.csv", "--column", "body"), "as FIELD=HEADER"),
        (("import", "e", "q.csv", "--value", "lang"), "as NAME=VALUE"),
        (("export", "e", "out.txt"), "out.txt must end in .csv, .xlsx or .json"),
    ]:
        refused = runjury(*arguments)
        assert (refused.returncode, cause in refused.stderr) == (2, True), refused.stderr
