import math

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from runjury_base.limits import Limits
from runjury_contracts.agents.models import Connection, PinnedModel
from runjury_judging.embeddings.embedder import NoEmbeddings, cosine
from runjury_judging.embeddings.remote import RemoteEmbedder, pieces
from runjury_models.http.policy import AddressPolicy
from runjury_models.outbound import Outbound
from tests.support.mock_server import MockServer


def counting(received):
    """A text's vector counts its letters a and b. The items come last first."""
    inputs = received.body["input"]
    data = [{"index": at, "embedding": [text.count("a"), text.count("b")]} for at, text in enumerate(inputs)]
    return {"data": data[::-1], "usage": {"prompt_tokens": len(inputs)}}


@pytest.fixture
def provider():
    with MockServer(counting) as server:
        yield server


@pytest.fixture
async def embedder(provider):
    async def admit():
        pass

    outbound = Outbound(AddressPolicy(allow_private=True), Limits())
    model = PinnedModel(id="MOD1", identifier="vectors", name="small-3", parameters={"dimensions": 2})
    connection = Connection(id="MOD1", url=f"{provider.url}/v1/?v=1", headers={"X-Key": "sesame"}, input_price=1e6)
    yield RemoteEmbedder(outbound, model, connection, admit, piece_characters=100)
    await outbound.aclose()


async def test_many_texts_go_in_batches_once_each_and_come_back_in_order(embedder, provider):
    embedded = await embedder.embed(["a" + "b" * n for n in range(70)] * 2)

    assert [round(b / a) for a, b in embedded.vectors] == [*range(70)] * 2
    assert [math.hypot(*vector) for vector in embedded.vectors] == pytest.approx([1] * 140)
    assert [len(received.body["input"]) for received in provider.received] == [32, 32, 6]
    assert (embedded.usage.input_tokens, embedded.usage.cost) == (70, 70)
    first = provider.received[0]
    assert (first.path, first.body["model"], first.body["dimensions"]) == ("/v1/embeddings?v=1", "small-3", 2)


async def test_all_of_a_long_text_counts_even_where_the_server_would_cut_it(embedder, provider):
    embedded = await embedder.embed(["a" * 100, "a" * 100 + "b" * 300])

    assert cosine(*embedded.vectors) == pytest.approx(1 / math.hypot(1, 3))
    assert max(map(len, provider.received[0].body["input"])) == 100


def items(*vectors):
    return {"data": [{"embedding": vector} for vector in vectors]}


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("a chat completion", "no `data`"),
        (items("AAAA", "AAAA"), "list of numbers"),
        (items([1]), "one embedding for each"),
        ({"data": [{"index": 1, "embedding": [1]}] * 2}, "one embedding for each"),
        (items([1], [1, 2]), "different sizes"),
        (items([1], [0]), "zero or not finite"),
        (items([], []), "zero or not finite"),
        (items([1], [math.nan]), "zero or not finite"),
        (items([1], [1e300]), "zero or not finite"),
        (web.json_response({"error": "Bad key sesame"}, status=401), r"HTTP 401: Bad key \[redacted\]"),
    ],
)
async def test_a_reply_without_usable_vectors_is_refused_with_the_cause(embedder, provider, reply, cause):
    provider.respond = lambda received: reply

    with pytest.raises(NoEmbeddings, match=cause):
        await embedder.embed(["a", "b"])


@given(st.text("ab \né"), st.integers(1, 12))
def test_pieces_hold_all_of_a_text_and_none_is_blank_or_too_long(text, most):
    cut = list(pieces(text, most))

    assert "".join("".join(cut).split()) == "".join(text.split())
    assert all(piece.strip() and len(piece) <= most for piece in cut)


def test_pieces_end_between_words():
    assert list(pieces("one three seven ten", 12)) == ["one three ", "seven ten"]
