"""A judge or an embedding model whose server cuts what it is sent, and says nothing."""

import math
from dataclasses import replace

import pytest

from runjury_judging.embeddings.embedder import cosine
from tests.libs.judging.embeddings.test_remote import counting, embedder, provider
from tests.libs.judging.scripted_panel import verdict
from tests.support.mock_server import completion

__all__ = ["embedder", "provider"]

PROSE = "The parcel left our warehouse on Monday, and it should reach you within the week. "
CHINESE = "您的包裹已于周一离开仓库。预计本周内送达。"


def reporting(usage):
    """A judge that passes everything. `usage` is given the size of the prompt in bytes."""

    def respond(received):
        size = sum(len(message["content"].encode()) for message in received.body["messages"])
        return {**completion(verdict(1)), "usage": usage(size)}

    return respond


@pytest.mark.parametrize(
    ("answer", "window", "calls"),
    [
        (PROSE * 660, 2048, 1),
        (CHINESE * 2600, 2048, 1),
        (PROSE * 660, 7002, 2),
        (PROSE * 130, 2048, 2),
        (CHINESE * 300, 2050, 2),
    ],
    ids=["long", "long in Chinese", "halved", "a little too long", "a little too long in Chinese"],
)
async def test_the_pass_of_a_judge_whose_server_cut_the_prompt_does_not_count(panel, answer, window, calls):
    panel.provider.respond = reporting(lambda size: {"prompt_tokens": min(size // 4, window), "completion_tokens": 9})

    decision = await panel.decide(answer=answer)

    assert (decision.status, decision.outage) == ("undecided", False)
    assert f"reports {window:,} input tokens, so its server cut the prompt" in decision.reason
    assert (len(panel.requests), decision.judge.usage.input_tokens) == (calls, calls * window)


@pytest.mark.parametrize(
    ("answer", "usage"),
    [
        (PROSE * 660, lambda size: None),
        (PROSE * 660, lambda size: {"prompt_tokens": 0}),
        (PROSE * 660, lambda size: {"prompt_tokens": size // 6}),
        (PROSE * 660, lambda size: {"prompt_tokens": 300, "cache_read_input_tokens": size // 4 - 300}),
        (PROSE * 660, lambda size: {"prompt_tokens": 300, "prompt_tokens_details": {"cached_tokens": size // 4}}),
        (CHINESE * 2600, lambda size: {"prompt_tokens": size // 7}),
        *((character * 54_000, lambda size: {"prompt_tokens": 1200}) for character in "a=─哈"),
        ("Hi" + " " * 54_000 + ".", lambda size: {"prompt_tokens": 900}),
    ],
    ids=lambda value: ascii(value[:3]) if isinstance(value, str) else "",
)
async def test_few_tokens_are_no_alarm_where_they_can_be_the_whole_prompt(panel, answer, usage):
    panel.provider.respond = reporting(usage)

    assert (await panel.decide(answer=answer)).status == "passed"
    assert len(panel.requests) == 1


async def test_a_prompt_that_happens_to_be_as_long_as_a_window_is_judged(panel):
    counts = iter([2048, 2062])
    panel.provider.respond = reporting(lambda size: {"prompt_tokens": next(counts)})

    assert (await panel.decide(answer=PROSE * 130)).status == "passed"


async def test_pieces_are_halved_until_an_embedding_model_reads_them_to_their_end(embedder, provider):
    provider.respond = lambda received: counting(
        replace(received, body={"input": [text[:400] for text in received.body["input"]]})
    )
    embedder = replace(embedder, piece_characters=1500)

    embedded = await embedder.embed(["a" * 100, "a" * 600 + "b" * 600])

    assert cosine(*embedded.vectors) == pytest.approx(1 / math.sqrt(2))
    assert embedded.usage.input_tokens == sum(len(received.body["input"]) for received in provider.received)


async def test_a_length_that_an_embedding_model_has_read_whole_is_not_tried_out_again(embedder, provider):
    embedder = replace(embedder, piece_characters=1500, model=embedder.model.model_copy(update={"name": "wide"}))

    for _ in range(2):
        await embedder.embed(["ab" * 600])

    assert [len(received.body["input"]) for received in provider.received] == [2, 1, 1]
