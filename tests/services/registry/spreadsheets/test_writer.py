import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_contracts.evaluations.test_sets import Case
from runjury_registry.spreadsheets.writer import write_cases
from tests.services.registry.spreadsheets.files import read

FORMATS = ["csv", "xlsx", "json"]
AWKWARD = [
    *"=+-@'\"|#,;\t\r\n \xa0\ufeff\x01\uffff", "json:", "[1]", "null", "1.50", "_x000D_", "_x0041",
    "question", "expected", "response", "metadata", "values.",
    "---", "```", "<r>", "</r>", "&amp;", " (continued 2)", "sep=", "😀", "a",
]  # fmt: skip
filled = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=4).map("".join) | st.text(
    st.characters(codec="utf-8", exclude_characters="\x00"), min_size=1, max_size=8
)
text = st.just("") | filled
value = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | text
call = st.fixed_dictionaries({"name": filled}, optional={"arguments": st.dictionaries(text, value, max_size=2)})
method = st.sampled_from(
    [
        "general_quality",
        "keywords",
        "tool_use",
        "equals",
        {"kind": "equals", "trim": False},
        {"kind": "keywords", "match": "all", "required": False},
        {"kind": "compare_meaning", "threshold": 0.9, "name": "Meaning"},
        {"kind": "json_schema", "schema": {"type": "number", "minimum": 1.5}},
    ]
)
case = st.fixed_dictionaries(
    {"question": filled},
    optional={
        "expected": text,
        "keywords": st.lists(filled, max_size=3),
        "tools": st.lists(filled | call, max_size=2),
        "method": method,
        "threshold": st.floats(0, 1),
        "conversation": filled,
        "values": st.dictionaries(text, value, max_size=2),
        "metadata": st.dictionaries(text, text, max_size=2),
    },
).map(Case.model_validate)


def there_and_back(cases, format):
    reading = read(write_cases(cases, format), f"q.{format}")
    assert reading.errors == []
    return reading.cases


@pytest.mark.parametrize("format", FORMATS)
@given(st.lists(case, min_size=1, max_size=3))
def test_importing_an_export_gives_the_same_cases(format, cases):
    assert there_and_back(cases, format) == cases


@pytest.mark.parametrize("format", FORMATS)
def test_long_texts_and_many_names_come_back_too(format):
    cases = [Case(question="a b" * 30_000, expected="😀 " * 20_000), Case(question="question", expected="expected")]
    cases += [Case(question="Hi", metadata={f"name {number}": "x"}) for number in range(120)]
    assert there_and_back(cases, format) == cases


def test_an_ordinary_case_is_written_as_people_would():
    case = Case(question="=1+1?", keywords=["2", "two"], method="keywords", threshold=0.7, metadata={"team": "Maths"})
    assert write_cases([case], "csv").decode("utf-8-sig").splitlines() == [
        '"question","expected","keywords","method","passing score","team"',
        '"\'=1+1?","","2 | two","keywords","70%","Maths"',
    ]
