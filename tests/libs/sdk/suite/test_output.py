import random

import pytest

from runjury.suite.file import read_suite
from runjury.suite.output import as_json, as_yaml

PIECES = [
    *("no", "null", "Null", "~", "true", "1.50", "007", "1e3", "0o7", "0x1f", ".inf", "12:30", "<<", "---", "="),
    *("${HOME}", "$${", "$", "{{ x }}", ": ", " #", "- ", "'", '"', "\\", "*", "&", "!", "%", "é", "😀", "word " * 30),
    *(" ", "\n", "\n\n", "\t", "\r", "\x85", "\u2028", "\xa0", "\ufeff", "\x1b"),
]


def generated(draw):
    def text():
        return "".join(draw.choices(PIECES, k=draw.choice([0, 1, 1, 2, 5])))

    def data(depth=2):
        if depth and draw.random() < 0.5:
            return draw.choice([[data(depth - 1) for _ in range(2)], {text(): data(depth - 1)}, [], {}])
        return draw.choice([text(), text(), None, True, 0, -3, 1.5, 1e-07, 1e22])

    return {
        "models": [{"name": text(), "parameters": {text(): data()}, "input_price": draw.choice([0.15, 2.0, 1e-07])}],
        "agents": [{"prompt": text(), "tools": [{"url": text(), "result": data()}]}],
        "evaluations": [{"scenarios": [{"title": text(), "values": {"n": draw.choice([text(), 3, False])}}]}],
    }


@pytest.mark.long
@pytest.mark.parametrize(("write", "name"), [(as_yaml, "suite.yaml"), (as_json, "suite.json")])
def test_what_is_written_reads_as_the_same_document(tmp_path, write, name):
    draw = random.Random(1)
    for _ in range(300):
        document = generated(draw)
        (tmp_path / name).write_bytes(write(document).encode())
        assert repr(read_suite(tmp_path / name, environment={}).document) == repr(document)
