"""The turns are a function of the set of spans and log records: not of their order, batching or duplication."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.frameworks import recording
from tests.frameworks.catalog import FRAMEWORKS
from tests.services.ingest.traces.reading import T, assemblies, by_scope
from tests.services.ingest.traces.spans import asks_for, chat, export_logs, invoke, logged, span, tool
from tests.services.ingest.traces.test_assembly import odd_spans

_LEVELS = {"resourceSpans": ("scopeSpans", "spans"), "resourceLogs": ("scopeLogs", "logRecords")}


def one_by_one(requests):
    """Each span or record, as its signal and a resource that holds it alone."""
    for request in requests:
        [signal] = request
        scopes, items = _LEVELS[signal]
        for batch in request[signal]:
            for scope in batch[scopes]:
                yield from ((signal, {**batch, scopes: [{**scope, items: [item]}]}) for item in scope[items])


def sent_another_way(requests, random):
    items = list(one_by_one(requests))
    items += random.choices(items, k=random.randrange(len(items) + 1)) if items else []
    random.shuffle(items)
    batches = {}
    most = random.randint(1, 8)
    for signal, item in items:
        batches.setdefault((random.randrange(most), signal), []).append(item)
    return [{signal: some} for (_, signal), some in batches.items()]


@pytest.mark.parametrize("framework", FRAMEWORKS, ids=lambda framework: framework.name)
@pytest.mark.parametrize("seeds", [range(2), pytest.param(range(2, 25), marks=pytest.mark.long)], ids=["few", "many"])
def test_a_recording_gives_the_same_turns_however_it_is_sent(framework, seeds):
    _, requests = recording.load(framework)
    expected = assemblies(*requests)
    assert sum(len(assembly.turns) for assembly in expected.values()) == 2
    for seed in seeds:
        assert assemblies(*sent_another_way(requests, Random(seed))) == expected


texts = st.sampled_from(["A", "B", "C"])
contents = st.one_of(
    st.builds(chat, texts, texts),
    st.builds(chat, texts, st.builds(asks_for, texts, texts)),
    st.builds(tool, texts, texts, texts),
    st.builds(invoke, texts),
    st.just({"gen_ai.operation.name": "chat", "gen_ai.usage.output_tokens": 3}),
    st.just({}),
)
whose = st.dictionaries(st.sampled_from(["session.id", "user.id", "gen_ai.conversation.id"]), texts, max_size=2)
numbers = st.integers(1, 8)
likely_spans = st.builds(
    lambda number, parent, start, length, content, names: span(
        T, number, parent, (start, start + length), content | names
    ),
    numbers,
    st.integers(0, 4),
    st.integers(0, 6),
    st.integers(0, 3),
    contents,
    whose,
)
events = st.sampled_from(["user.message", "assistant.message", "tool.message", "choice"])


@pytest.mark.long
@given(
    st.dictionaries(texts, st.lists(likely_spans | odd_spans, max_size=6)),
    st.lists(st.tuples(numbers, events, texts), max_size=6),
    st.randoms(use_true_random=False),
)
def test_generated_spans_and_records_give_the_same_turns_however_they_are_sent(scopes, logs, random):
    """Spans may share an id and differ. Each record has a time, and each choice an index, of its own."""
    records = [logged(T, n, at, event, content=text, index=at) for at, (n, event, text) in enumerate(logs)]
    requests = [by_scope(scopes), export_logs(records)]
    assert assemblies(*sent_another_way(requests, random)) == assemblies(*requests)
