import re

from hypothesis import given
from hypothesis import strategies as st

from runjury_checks.prompts.question import pose
from runjury_checks.prompts.shapes import SCORE


def posed(**data):
    return pose("v", "Task.", data, "Well?", SCORE)


@given(st.text(min_size=1), st.text(min_size=1))
def test_a_text_that_copies_the_tags_of_an_earlier_question_can_close_neither_its_own_nor_anothers(agent, answer):
    forged = posed(agent=agent, answer=answer).case

    case = posed(agent=agent, answer=forged).case

    first, last = re.match(r"<agent-(\w+)>", case)[1], re.findall(r"</answer-(\w+)>", case)[-1]
    assert first not in forged
    assert last not in forged
    assert case.startswith(f"<agent-{first}>\n{agent}\n</agent-{first}>\n\n<answer-{last}>\n{forged}\n</answer-{last}>")


def test_questions_with_the_same_first_text_start_alike_so_that_a_provider_can_cache_it():
    one, other = (posed(agent="Long instructions.", answer=answer) for answer in ("Yes.", "No."))

    assert one.instructions == other.instructions
    assert one.case.partition("<answer")[0] == other.case.partition("<answer")[0] != ""
