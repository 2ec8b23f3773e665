import pytest

from runjury_base.problems import FieldError
from tests.services.registry.spreadsheets.files import cases, errors, read, warnings
from tests.support.data import public_data

HELLO = {"question": "Hi", "expected": "Hello"}
MEANING = HELLO | {"method": "compare_meaning"}


@pytest.mark.parametrize(
    ("file", "case"),
    [
        ("question,expectedResponse\nHi,Hello", HELLO),
        (
            "question,expectedResponse,testMethodType,passingScore\nHi,Hello,CompareMeaning,70",
            MEANING | {"threshold": 0.7},
        ),
        ("Question,Expected response,Testing method\nHi,Hello,Compare meaning", MEANING),
        (
            "Prompt,Area,Expected response ,Test Method Type,Passing Score\nHi,IT,Hello,CompareMeaning,",
            MEANING | {"metadata": {"Area": "IT"}},
        ),
        (
            '"# One turn a row, please"\n#\nconversationNumber,question,response\n1,Hi,Hello',
            HELLO | {"conversation": "1"},
        ),
    ],
)
def test_copilot_studios_layouts_are_read_unchanged(file, case):
    assert cases(file) == [case]
    assert warnings(file) == []


@pytest.mark.parametrize(
    ("spelling", "method"),
    [
        ("GeneralQuality", {"kind": "general_quality"}),
        ("compare-meaning", {"kind": "compare_meaning"}),
        ("Similarity", {"kind": "text_similarity"}),
        ("TextSimilarity", {"kind": "text_similarity"}),
        ("Exact match", {"kind": "equals", "trim": False}),
        ("equals", {"kind": "equals", "trim": True}),
        ("KEYWORD MATCH", {"kind": "keywords", "match": "any"}),
        ("Keyword match (all)", {"kind": "keywords", "match": "all"}),
        ("Tool use", {"kind": "tool_use"}),
        ("CapabilityUse", {"kind": "tool_use"}),
        ("contains", {"kind": "contains"}),
    ],
)
def test_methods_are_spelled_freely(spelling, method):
    [case] = read(f"question,method\nHi,{spelling}").cases
    assert case.method.model_dump(include=set(method)) == method


@pytest.mark.parametrize(
    ("header", "cell", "threshold"),
    [
        *(("Passing Score", cell, 0.7) for cell in ("70", "70%", "70 %", "70.0", "7.0E+01", "７０")),
        ("Passing Score", "72,5", 0.725),
        ("Passing Score", "0,5%", 0.005),
        ("Passing Score", "1", 0.01),
        ("Passing Score", "0", 0),
        ("Passing Score", "100", 1),
        *(("threshold", cell, 0.7) for cell in ("0,7", "70", "70%")),
        ("threshold", "1", 1),
    ],
)
def test_a_score_becomes_a_share(header, cell, threshold):
    assert cases(f"question;{header}\nHi;{cell}") == [{"question": "Hi", "threshold": threshold}]


@pytest.mark.parametrize(
    ("header", "cell", "cause"),
    [
        ("Passing Score", "0.7", "'0.7' is ambiguous, as scores run from 0 to 100; write 70, or 0.7% if that is meant"),
        ("Passing Score", "101", "'101' is not a score from 0 to 100"),
        ("Passing Score", "-5", "'-5' is not a score from 0 to 100"),
        ("Passing Score", "NaN", "'NaN' is not a score from 0 to 100"),
        ("method", "CompareMeening", "'CompareMeening' is no method; did you mean 'compare_meaning'?"),
        ("method", "equals|contains", "a case has one method of its own"),
        ("method", "matches_pattern", "method.pattern: is required"),
        ("tools", "json:[1", "starts with json: but is not JSON"),
        ("values", "Acme", "must be a JSON object"),
    ],
)
def test_a_cell_that_cannot_be_read_is_named(header, cell, cause):
    [error] = errors(f"question,{header}\nHi,\nHi,{cell}")
    assert error.startswith(f"q.csv, row 3, column '{header}': {cause}")


def test_thresholds_on_two_scales_are_refused():
    assert "'1' is ambiguous, as row 2 is on a scale of 0 to 100" in errors("question,threshold\na,70\nb,1")[0]


def test_every_bad_row_is_reported_up_to_a_bound():
    assert len(errors("question,expected\n,a\nb,c\n,d\n")) == 2
    assert len(errors("question,expected\n" + ",a\n" * 500)) == 50


def test_keywords_and_tools_are_split_on_bars_and_line_breaks():
    assert cases('question,keywords,tools\nHi,"a b | c\r\nd|",x|y') == [
        {"question": "Hi", "keywords": ["a b", "c", "d"], "tools": ["x", "y"]}
    ]
    assert "row 2: 'a, b' was read as one phrase" in warnings('question,keywords\nHi,"a, b"')[0]


def test_a_list_comes_from_the_expected_response_only_when_it_has_no_column():
    header = "question,expectedResponse,testMethodType"
    words, tools = cases(f"{header}\nHi,a|b,KeywordMatch\nHi,track,ToolUse")
    assert (words["keywords"], tools["tools"]) == (["a", "b"], ["track"])
    assert "keywords" not in cases(f"{header},keywords\nHi,Hello,KeywordMatch,")[0]


def test_only_an_exact_match_keeps_the_spaces_around_its_answer():
    found = cases('question,expected,method\n a ," b ",ExactMatch\n a ," b ",contains')
    assert [(case["question"], case["expected"]) for case in found] == [("a", " b "), ("a", "b")]


def test_columns_name_other_headers_and_overrule_the_usual_ones():
    columns = {"question": "Body", "values.language": "lang", "expected": None}
    assert cases("lang,body,prompt,expected\nfr,Hi,p,e", columns=columns) == [
        {"question": "Hi", "values": {"language": "fr"}, "metadata": {"prompt": "p", "expected": "e"}}
    ]


@pytest.mark.parametrize(
    ("columns", "error"),
    [
        ({"question": "text"}, "columns.question: the file has no column 'text', only 'body', 'gold'"),
        ({"qestion": "body"}, "columns.qestion: is no field of a case; did you mean 'question'?"),
        ({"body": "question"}, "columns.body: is no field of a case; the field comes first, as in question: body"),
        ({"question": "body", "expected": "body"}, "columns.expected: 'body' already holds the field question"),
    ],
)
def test_a_mistake_in_columns_is_named(columns, error):
    assert list(map(str, read("body,gold\na,b", columns=columns).errors)) == [error]


def test_a_header_that_is_nearly_known_gets_a_warning():
    assert "'Expected reponse' was kept as metadata" in warnings("question,Expected reponse\nHi,Hello")[0]


def test_an_error_in_a_case_is_moved_to_its_row():
    reading = read("question\n\nHi\n")
    placed = reading.placed(FieldError.at(["test_set", "cases", 5, "question"], "is too long"), before=5)
    assert str(placed) == "test_set.file: q.csv, row 3: question: is too long"
    assert reading.placed(earlier := FieldError.at(["cases", 4], "is old"), before=5) == earlier


def test_promptfoos_tables_are_read_with_columns():
    data = public_data("evalsets/promptfoo_simple-csv.csv").read_bytes()
    assert [column.header for column in read(data).columns] == ["language", "body", "style_config", "__expected"]
    assert cases(data, columns={"question": "body", "values.language": "language"})[0] == {
        "question": "Hello world",
        "checks": [{"name": "icontains", "expected": "bonjour"}],
        "values": {"language": "French"},
        "metadata": {"style_config": '{"tone":"formal","length":"brief"}'},
    }
    assert len(cases(public_data("evalsets/promptfoo_self-grading.csv").read_bytes())) == 10


@pytest.mark.parametrize("header", ["Answer", "ground_truth", "Reference", "expected_output"])
def test_an_expected_answer_is_found_under_another_name_unless_a_column_has_its_own(header):
    assert cases(f"question,{header}\nHi,Hello") == [{"question": "Hi", "expected": "Hello"}]
    assert cases(f"question,{header},expected\nHi,Hello,Hey")[0]["expected"] == "Hey"
