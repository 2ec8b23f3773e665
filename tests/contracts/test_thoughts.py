import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from runjury_base.thoughts import ThinkingSplitter, split_at_end_tag, split_thinking
from runjury_contracts.turns.chat import cut_off_by

PIECES = ["<think>", "</think>", "<thinking>", "</thinking>", "<", "</", "think", ">", " ", "\n", "a", "`", "{"]


@pytest.mark.parametrize(
    ("text", "reasoning", "answer"),
    [
        ("<think>14 days?</think>I do not know.", "14 days?", "I do not know."),
        ('\n<think>\nHm.\n</think>\n\n{"a": 1}', "\nHm.\n", '{"a": 1}'),
        ("Hm. </think> Yes.", "Hm. ", "Yes."),
        ("<thinking>Hm.</thinking>Yes.", "Hm.", "Yes."),
        ("14 days?\n</think>\n\nNo.", "14 days?\n", "No."),
        ('They said "no"</think>No.', 'They said "no"', "No."),
        ("<think>It is 14 days</thi", "It is 14 days</thi", ""),
        ("<think>Hm.</think>End with </think>.", "Hm.", "End with </think>."),
    ],
)
def test_a_leading_block_is_reasoning(text, reasoning, answer):
    assert split_thinking(text) == (reasoning, answer)


@pytest.mark.parametrize(
    "text",
    [
        "  Hello. ",
        "<thin",
        "<thinker>Kant</thinker>",
        "Models write <think>this</think> first.",
        "It ends at `</think>`.",
        "Models write </think> when they have finished.",
        "The closing tag is </think>.",
        '{"tag": "a</think>b"}',
        "Like so:\n```\n</think>\n```",
    ],
)
def test_any_other_text_is_the_answer_as_it_is(text):
    assert split_thinking(text) == ("", text)


@seed(1)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join), st.data())
def test_a_text_is_split_alike_wherever_its_fragments_end(text, data):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)))))
    splitter = ThinkingSplitter()
    splits = [splitter.feed(text[start:end]) for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]
    reasoning, answer = map("".join, zip(*splits, splitter.close(), strict=True))

    if splitter.has_block:
        assert (reasoning, answer) == split_thinking(text)
    else:
        assert (reasoning, answer) == ("", text)
        assert split_at_end_tag(answer) == split_thinking(text)


@pytest.mark.parametrize(
    ("reason", "cut_off"),
    [
        *((reason, "length") for reason in ("length", "MAX_TOKENS", "model_length")),
        *((reason, "content_filter") for reason in ("content_filter", "SAFETY", "content_filter: RECITATION")),
        *((reason, "interrupted") for reason in ("abort", "insufficient_system_resource")),
        *((reason, None) for reason in ("stop", "tool_calls", "eos", "end_turn", "", None)),
    ],
)
def test_a_cut_off_is_known_in_each_providers_spelling(reason, cut_off):
    assert cut_off_by(reason) == cut_off
