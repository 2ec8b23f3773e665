import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.services.registry.spreadsheets.files import cases, errors, read, warnings
from tests.support.data import public_data

CLEAN = [{"question": "Café, or “tea”?", "expected": "1,50\nper cup; €"}, {"question": "#1 tip?"}]
ROWS = [["question", "expectedResponse"], ["Café, or “tea”?", "1,50\nper cup; €"], ["#1 tip?", ""]]


def saved(rows, separator=",", ending="\n", encoding="utf-8", above="", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", quoting=quoting).writerows(rows)
    return (above + text.getvalue()).replace("\n", ending).encode(encoding)


@given(
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["", "Refunds, v2; draft\n\n", "Questions\n", "# Columns: question,expectedResponse\n#\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from([str, str.upper, " {} ".format]),
    st.sampled_from([[], [[]], [["", ""], [" "]]]),
)
def test_a_file_as_people_save_it_gives_the_same_cases(separator, ending, encoding, above, quoting, spell, empty):
    rows = [list(map(spell, ROWS[0])), *empty, ROWS[1], *empty, ROWS[2], *empty]
    assert cases(saved(rows, separator, ending, encoding, above, quoting)) == CLEAN


@given(st.text("ab é€日👍\x1b\x07\u200b\u0301Жא$%^{}\ufffd", min_size=1), st.sampled_from(["utf-8", "utf-8-sig"]))
def test_utf_8_is_read_as_such_however_odd_its_text(text, encoding):
    question = f"<{text * 20}>"
    assert cases(f"question\n{question}\n".encode(encoding)) == [{"question": question}]


def test_a_windows_encoding_is_named_in_a_warning():
    assert "read as Windows-1252" in warnings(saved(ROWS, encoding="cp1252"))[0]
    assert warnings(saved(ROWS)) == []


def test_excels_separator_line_is_followed():
    assert cases("sep=;\nquestion\nHi, you\n") == [{"question": "Hi, you"}]


def test_a_table_copied_from_a_chat_loses_its_fences_and_rule():
    table = "```\n| Question | Expected |\n|---|---|\n| Hi | Hello |\n```\n"
    assert cases(table) == [{"question": "Hi", "expected": "Hello"}]


def test_rows_that_are_left_out_are_named():
    file = "Our tests\nquestion,expected\nHi,Hello\nquestion,expected\nBye,Bye\n"
    assert [case["question"] for case in cases(file)] == ["Hi", "Bye"]
    assert warnings(file) == [
        "q.csv, row 1: is above the header in row 2, and was left out",
        "q.csv, row 4: repeats the header, and was left out",
    ]


def test_a_hash_under_the_header_is_a_comment_only_where_it_cannot_be_a_question():
    assert len(cases("conversationNumber,question\n# second part\n1,Hi\n")) == 1
    assert cases("#,question\n1,Hi\n") == [{"question": "Hi", "metadata": {"#": "1"}}]
    assert cases("question,expected\n# of days off?\n") == [{"question": "# of days off?"}]
    assert "row 2: was read as a question" in warnings("question,expected\n# of days off?\n")[0]


def test_separators_at_the_end_of_every_row_are_harmless():
    expected = [{"question": "a", "expected": "b"}, {"question": "c"}]
    assert cases("question,expected,,\na,b,,\nc,,,\n") == cases("question,expected\na,b,\nc,,\n") == expected
    assert cases("question;\nHi, you;\n") == [{"question": "Hi, you"}]


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("question,expected\nHi, you,Hello\n", ", row 2: has 3 cells, but the header has 2"),
        ("question,expected\na,b\nHi, you,\n", ", row 3: has 3 cells, but the header has 2"),
        ("question,expected,\nHi, you,Hello\n", ", row 2: has 3 cells, but the header has 2"),
        ('question,expected\n"a\nb",c\n"Hi,x\nBye,y\n', ", row 3 (line 4): a quote is never closed"),
        ('question\n"Hi" she said\n', ", row 2: a quote is followed by more text"),
        ('"question\n', ", row 1: a quote is never closed"),
        ("question,expected\n,Hello\n", ", row 2: has no question"),
        ("question,Prompt\na,b\n", ": both 'question' and 'Prompt' could hold the field question"),
        ("question,note,note\na,b,c\n", ", row 1: two columns are called 'note'"),
        ("text,type\nHi,question\nBye,farewell\n", ": has no question column among 'text', 'type'"),
        ("Questions\n\nPrompt\nHi\n", ", row 3: could be the header, and so could row 1"),
        ("question,expected\n", ": has a header, but no cases"),
        (" \n", ": is empty"),
        (b"\xd0\xcf\x11\xe0", ": is an old xls workbook"),
        (b"question\n\x81\x8d", ": is not text in UTF-8"),
        ("question\nHi".encode("utf-16-le"), ": is not text in UTF-8"),
    ],
)
def test_an_ambiguous_file_is_refused_with_row_and_cause(file, message):
    [error] = errors(file)
    assert error.startswith(f"q.csv{message}")


def test_a_cell_of_endless_lines_or_items_is_refused_before_it_is_read():
    assert "more than 100,000 lines" in errors('question\n"' + "a\n" * 100_000 + '"', max_body_bytes=10**6)[0]
    assert "RUNJURY_MAX_EVENT_BYTES" in errors("question,keywords\na," + "a|" * 501, max_event_bytes=1000)[0]


def test_reading_stops_at_the_first_case_past_the_limit():
    file = "question\n" + "Hi\n" * 3
    assert len(cases(file, max_cases=3)) == 3
    assert errors(file + 'Hi\n"', max_cases=3) == [
        "q.csv, row 5: the file is past the limit of 3 cases (RUNJURY_MAX_CASES)"
    ]


def test_a_header_counts_towards_the_size_in_every_case_that_keeps_it():
    assert "RUNJURY_MAX_BODY_BYTES" in errors(f"question,{'h' * 500}\n" + "a,b\n" * 50, max_body_bytes=2000)[0]


def test_a_line_of_endless_separators_is_not_split():
    assert errors("question\n" + "," * 1_000_001) == ["q.csv, line 2: has more than 1,000,000 separators"]


def test_a_cell_may_be_as_long_as_a_message():
    assert len(cases(f"question\n{'x' * 200_000}\n")[0]["question"]) == 200_000


@pytest.mark.parametrize(
    ("name", "count"),
    [("Starter_GeneralKnowledge-HR", 31), ("Starter_Workday", 21), ("Templated_SpecificKnowledge-IT", 82)],
)
def test_copilot_studios_samples_import_whole_however_they_are_saved(name, count):
    data = public_data(f"evalsets/copilot_{name}.csv").read_bytes()
    header, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
    found = cases(data)
    assert len(found) == count
    assert [case["question"] for case in found] == [row[0].strip() for row in rows]
    assert {case.get("threshold") for case in found} == {0.7 if "Passing Score" in header else None}
    assert read(data).warnings == []
    for separator, ending, encoding in [(";", "\r\n", "utf-8-sig"), ("\t", "\r\n", "utf-16"), (",", "\r", "utf-8")]:
        assert cases(saved([header, [], *rows], separator, ending, encoding, "Our tests\n\n")) == found
