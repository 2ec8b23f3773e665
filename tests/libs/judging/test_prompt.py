import re
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runjury_contracts.checks import Check, JudgedCheck, NoHallucination, PoliteTone
from runjury_judging.prompt import write_prompt
from runjury_judging.quoting import JudgedText
from runjury_judging.verdict import Unreadable, read_verdict

JUDGED_KINDS = [model for model in get_args(get_args(Check)[0]) if issubclass(model, JudgedCheck)]


@pytest.mark.parametrize("model", JUDGED_KINDS)
def test_every_judged_kind_has_a_versioned_prompt_with_the_message_the_answer_and_the_rule(model):
    check = model(expected="Rule with {braces}.")

    prompt = write_prompt(check, "Message with {answer}.", "Answer with {rule}.")

    assert re.fullmatch(rf"{check.kind}/\d+\.\d+", prompt.version)
    for text in ("Rule with {braces}.", "Message with {answer}.", "Answer with {rule}."):
        assert prompt.case.count(text) == 1


@pytest.mark.parametrize("model", [PoliteTone, NoHallucination])
def test_a_blank_optional_rule_adds_nothing(model):
    assert write_prompt(model(expected=" "), "Hi", "Hello.") == write_prompt(model(), "Hi", "Hello.")


@given(st.text(), st.text())
def test_a_text_that_copies_the_delimiters_of_an_earlier_prompt_cannot_close_its_own(message, answer):
    forged = write_prompt(PoliteTone(), message, answer).case

    prompt = write_prompt(PoliteTone(), forged, forged)

    mark = re.match(r"<message-(\w+)>", prompt.case)[1]
    assert mark in prompt.instructions
    assert prompt.case.count(mark) == 4
    assert f"<answer-{mark}>\n{forged}\n</answer-{mark}>" in prompt.case


def test_a_model_that_parrots_its_prompt_gives_no_verdict():
    messages = write_prompt(PoliteTone(), "Hi", "Hello.").messages(insist=True)

    with pytest.raises(Unreadable):
        read_verdict("\n".join(message["content"] for message in messages), JudgedText("Hi", "Hello."))
