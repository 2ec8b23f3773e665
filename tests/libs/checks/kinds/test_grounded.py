"""What is asked of the model, and what follows from its answers. tests/libs/judging/local has the real one."""

import random
import re

import pytest

from runjury_checks import local_models
from runjury_checks.kinds.grounded import MOST_SENTENCES, Grounded
from runjury_checks.kinds.text_similarity import TextSimilarity
from runjury_checks.text import premises, sentences
from runjury_checks.text.figures import has_figures_of
from runjury_checks.text.sentences import sentences_of, states_something
from runjury_checks.transcripts import ToolCall, Unfound
from runjury_judging.local.entailment import LocalEntailment
from tests.libs.judging.scripted_panel import turn

POLICY = ["Refunds take 14 days. Shipping is free."]


class Quoting:
    """Stands in for the model: a premise entails what it holds word for word."""

    name = "quoting"

    def __init__(self):
        self.asked = []

    async def probability(self, premise, hypothesis):
        self.asked.append(premise)
        return 0.9 if hypothesis.rstrip(".") in premise else 0.1


@pytest.fixture
def model(panel):
    panel.entails(quoting := Quoting())
    return quoting


async def test_every_sentence_must_be_supported_and_those_that_are_not_are_named(panel, model):
    good = await panel.judge(Grounded(), turn(answer="Hi! Shipping is free. Can I do more?", context=POLICY))
    bad = await panel.judge(Grounded(), turn(answer="Shipping is free. Refunds take 3 days.", context=POLICY))

    assert (good.status, good.score, good.judge.name) == ("passed", 0.9, "quoting")
    assert [part.status for part in good.parts] == ["not_applicable", "passed", "not_applicable"]
    assert (bad.status, bad.score) == ("failed", 0)
    assert bad.reason == '1 of 2 sentences not supported: "Refunds take 3 days."'
    assert panel.requests == []


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({}, "nothing to check the answer against"),
        ({"context": []}, "nothing to check the answer against"),
        ({"context": [" \n", "--"]}, "nothing to check the answer against"),
        ({"message": POLICY[0], "instructions": POLICY[0]}, "nothing to check the answer against"),
        ({"tool_calls": [ToolCall(name="say", arguments={"text": POLICY[0]})]}, "nothing to check the answer against"),
        ({"context": ["Other."], "unfound": {"tool_results": Unfound(reason="Not traced.")}}, "Not traced."),
        ({"context": POLICY, "answer": "Thank you! How can I help?"}, "states nothing"),
        ({"context": POLICY, "cut_off": "length"}, "cut off"),
    ],
)
async def test_what_cannot_be_checked_is_undecided(panel, model, fields, why):
    outcome = await panel.judge(Grounded(), turn(**{"answer": "Shipping is free.", **fields}))

    assert outcome.status == "undecided"
    assert why in outcome.reason


@pytest.mark.parametrize(("count", "status"), [(MOST_SENTENCES, "passed"), (MOST_SENTENCES + 1, "undecided")])
async def test_an_answer_is_checked_whole_or_not_at_all(panel, model, count, status):
    text = " ".join(f"Lamp {number} is red." for number in range(count))

    assert (await panel.judge(Grounded(), turn(answer=text, context=[text]))).status == status


async def test_without_the_extra_saving_warns_and_nothing_passes(panel, monkeypatch):
    monkeypatch.setattr(local_models, "are_installed", lambda: False)
    panel.entails(LocalEntailment("any"))

    outcome = await panel.judge(Grounded(), turn(answer="Shipping is free.", context=POLICY))

    assert (outcome.status, outcome.reason) == ("undecided", local_models.NOT_INSTALLED)
    checks = Grounded(), TextSimilarity(expected="So."), TextSimilarity(expected="So.", model="main")
    assert [len(list(check.warnings())) for check in checks] == [1, 1, 0]
    monkeypatch.setattr(local_models, "are_installed", lambda: True)
    assert [warning for check in checks for warning in check.warnings()] == []


@pytest.mark.parametrize("place", [0, 2500, 4999])
async def test_a_fact_is_found_anywhere_in_a_long_result_by_a_few_calls(panel, model, place):
    orders = [{"order_id": f"A{number}", "status": "shipped", "items": ["lamp", "rug"]} for number in range(5000)]
    call = ToolCall(name="list_orders", result={"orders": orders})

    outcome = await panel.judge(Grounded(), turn(answer=f"order id is A{place}, status is shipped.", tool_calls=[call]))

    assert outcome.status == "passed"
    assert len(model.asked) <= 1 + premises.MOST_PASSAGES


@pytest.mark.parametrize(
    ("arguments", "result", "answer", "status"),
    [
        ({"state": "refunded"}, {"ok": False}, "state is refunded.", "failed"),
        ({"state": "refunded"}, {"state": "refunded"}, "state is refunded.", "passed"),
        ({"query": "all lamps last for ever"}, "None", "all lamps last for ever. None", "failed"),
        ({"city": "Paris"}, {"sky": "clear"}, "sky is clear.", "passed"),
    ],
)
async def test_what_the_agent_told_a_tool_supports_nothing_by_itself(panel, model, arguments, result, answer, status):
    call = ToolCall(name="look_up", arguments=arguments, result=result)

    outcome = await panel.judge(Grounded(), turn(answer=answer, tool_calls=[call]))

    assert outcome.parts[0].status == status


def test_a_passage_holds_one_source_or_record_with_the_objects_that_it_is_in():
    result = {"day": "Monday", "ann": {"orders": [{"id": "A", "paid": True}, {"id": "B", "paid": False}]}}
    call = ToolCall(name="look_up", arguments={"shop": "Rome"}, result=result)

    sources = premises.Sources([turn(context=["The lamp is gone.", "It is cheap."], tool_calls=[call])])

    assert sources.whole.passages == [
        "The lamp is gone.",
        "It is cheap.",
        "shop is Rome.\nday is Monday.",
        "shop is Rome.\nday is Monday.\nann orders: id is A, paid is true.",
        "shop is Rome.\nday is Monday.\nann orders: id is B, paid is false.",
    ]


def test_what_is_repeated_before_each_record_is_short_and_has_no_cut_field():
    result = {f"price_{number}": 123456 for number in range(1000)} | {"items": [{"name": "lamp"}]}

    last = premises.Sources([turn(tool_calls=[ToolCall(name="look_up", result=result)])]).whole.passages[-1]

    assert last.endswith(" is 123456\nitems: name is lamp.")
    assert len(last) < 400


@pytest.mark.parametrize(
    ("claim", "text", "found"),
    [
        ("It closes at 17:00.", "From 9:00 to 17:30.", False),
        ("It closes at 5:30 pm.", "closes is 2027-01-05T17:30:00", True),
        ("It opens at 9.", "From 09:00.", True),
        ("You have 50.", "balance is -50", False),
        ("It takes 5 days.", "In 3-5 days.", True),
        ("It is 129.50.", "total is 129.5", True),
        ("It is 129,50.", "total is 129.5", True),
        ("It is 1295.", "total is 129.5", False),
        ("It is 5.", "total is 129.5", False),
        ("It is 1,200.", "total is 1200.0", True),
        ("It is 12.", "total is 1200", False),
        ("On January 5, 2027.", "05.01.2027", True),
        ("Within 14 days.", "Within fourteen days.", True),
        ("Order A-2, of 3.", "Order A-2", False),
        ("9" * 5000, "9" * 5000, True),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_number_counts_however_it_is_written(claim, text, found):
    assert has_figures_of(claim, text) is found


async def test_a_source_that_lacks_a_number_of_the_sentence_is_no_support_whatever_the_model_says(panel, model):
    outcome = await panel.judge(Grounded(), turn(answer="Refunds take 1.", context=POLICY))

    assert (outcome.status, outcome.score, outcome.judge.name) == ("failed", 0, "quoting")


def test_the_items_of_a_list_are_read_with_what_leads_into_it():
    text = "Hi. We ship to:\n\n- Norway. It is far.\n- Peru\nHere are the details:\n1. Free\nNote:\n# Lamps\n- Red"

    assert sentences_of(text) == [
        *["Hi.", "We ship to: Norway.", "It is far.", "We ship to: Peru"],
        *["Here are the details:", "Free", "Note:", "Lamps", "Red"],
    ]


async def test_a_call_that_failed_supports_only_its_error(panel, model):
    call = ToolCall(name="refund", arguments={"amount": 900}, error="Over the cap.")

    await panel.judge(Grounded(), turn(answer="I refunded 900.", tool_calls=[call]))

    assert model.asked == ["refund failed: Over the cap."]


async def test_in_a_whole_conversation_an_answer_may_rest_on_earlier_sources_and_not_on_later_ones(panel, model):
    first = turn(answer="Lamps are red.", context=POLICY)
    second = turn(answer="Shipping is free.", context=["Lamps are red."])

    outcome = await panel.judge(Grounded(), first, second, whole=True)

    assert [part.status for part in outcome.parts] == ["failed", "passed"]


def test_sentences_end_at_stops_and_lines_but_not_inside_names_or_numbers():
    text = "Yes. It is $4.50, e.g. at Dr. J. Smith's.\n\n1. **Wait!** Then go\n- 好。再见"

    assert sentences_of(text) == ["Yes. It is $4.50, e.g. at Dr. J. Smith's.", "**Wait!**", "Then go", "好。", "再见"]


@pytest.mark.parametrize(
    ("sentence", "states"),
    [
        ("Thank you for your patience.", False),
        ("Please let me know if you need anything else!", False),
        ("Would you like to cancel it?", False),
        ("Please provide your user id.", False),
        ("Here are the details:", False),
        ("**Flights:**", False),
        ("Please confirm the refund of 900.", True),
        ("Your order was cancelled:", True),
        ("Thanks, your refund was sent.", True),
        ("You can.", True),
        ("Of course you can.", True),
        ("Sure, that's free!", True),
        ("Sure, you have a day more.", True),
        ("If you have any other questions, feel free to ask. Have a great day!", False),
        ("I can help with that.", False),
        ("Will do, your refund is on its way, okay?", True),
        ("Are you aware that refunds take a year?", True),
        ("Did you know that refunds take a year?", True),
        ("Your refund is 900, okay?", True),
    ],
)
def test_only_plain_questions_requests_headings_and_courtesies_are_spared(sentence, states):
    assert states_something(sentence) is states


@pytest.mark.parametrize("seed", range(5))
def test_no_letter_is_lost_and_no_piece_is_too_long(seed):
    chance = random.Random(seed)
    pieces = ["word", "Yes", "Dr", "x" * 700, " ", " ", " ", ".", ". ", "? ", "\n", "- ", "。", '."']
    text = "".join(f"{chance.choice(pieces)}{chance.choice(['', '', f'n{n}n'])}" for n in range(1500))

    found = sentences_of(text)
    passages = premises.Premises([text]).passages

    assert re.sub(r"\W", "", "".join(found)) == re.sub(r"\W", "", text)
    assert max(map(len, found)) <= sentences.MOST_CHARACTERS
    assert all(any(sentence in passage for passage in passages) for sentence in found)
    assert max(map(len, passages)) <= premises.MOST_CHARACTERS + 1


@pytest.mark.parametrize(
    ("source", "answer", "left_out"),
    [
        ("Shipping is free from 50 euros.", "Shipping is free.", "from 50 euros"),
        ("Shipping is free over $49.99, in Europe.", "Shipping is free.", "over $49.99"),
        ("If it is unopened, you can return it.", "you can return it.", "If it is unopened"),
        ("You can return it within 14 working days.", "You can return it.", "within 14 working days"),
        ("Repairs are free unless the seal is broken.", "Repairs are free.", "unless the seal is broken"),
        ("Parking is free only for members.", "Parking is free.", "only for members"),
        ("free shipping is false.", "free shipping.", "free shipping is false"),
        ("Shipping is free from 50 euros.", "Shipping is free. from 50 euros.", None),
        ("Repairs are free unless the seal is broken.", "Repairs are free. unless the seal is broken.", None),
        ("She called to ask if prices fell.", "She called.", None),
        ("He was king from 1509 to 1547.", "He was king.", None),
        ("Repairs are free even if it fell.", "Repairs are free.", None),
    ],
)
async def test_a_sentence_that_drops_its_sources_condition_does_not_pass(panel, model, source, answer, left_out):
    outcome = await panel.judge(Grounded(), turn(answer=answer, context=[source]))

    assert outcome.status == ("undecided" if left_out else "passed")
    assert not left_out or f'"{left_out}"' in outcome.reason


@pytest.mark.parametrize(
    ("question", "status"),
    [
        ("Shall I use your 50% discount?", "undecided"),
        ("Shall I reorder it, since your order was lost?", "failed"),
        ("Can you wait 14 days?", "passed"),
        ("Shall I cancel order 77?", "passed"),
    ],
)
async def test_a_question_takes_for_granted_only_what_the_sources_or_the_user_say(panel, model, question, status):
    asked = turn(message="It is about order 77.", answer=f"Shipping is free. {question}", context=POLICY)

    assert (await panel.judge(Grounded(), asked)).status == status
