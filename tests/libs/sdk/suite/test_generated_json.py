import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury.suite.file import read_suite

NUMBERS = st.sampled_from(["1.50", "1.5", "-0", "0", "1e3", "14", "0.70"]).map(lambda number: f"<{number}>")
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | st.text("a$ é"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab", min_size=1), inner, max_size=3),
)


@pytest.mark.long
@given(VALUES, VALUES)
def test_json_reads_the_same_whether_or_not_its_places_have_to_be_found(tmp_path_factory, free_form, typed):
    def read(name):
        document = {"models": [{"name": name, "parameters": free_form}], "evaluations": typed}
        path = tmp_path_factory.getbasetemp() / "generated.json"
        path.write_text(json.dumps(document).replace('"<', "").replace('>"', ""))
        return json.dumps(read_suite(path, environment={"NAME": "main"}).document)

    assert read("main") == read("${NAME}")
