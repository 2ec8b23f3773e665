"""The organization's topic, and the operator's collector."""

import asyncio
from contextlib import aclosing

import pytest
from sqlalchemy import func, select

from runjury_aggregator.exports import jobs as exporter
from runjury_aggregator.exports.jobs import Exporter
from runjury_aggregator.exports.tables import jobs
from runjury_aggregator.tables import schema
from runjury_base.problems import Unavailable
from runjury_kit.loops import running
from runjury_kit.settings import SetupError
from runjury_kit.transport import HttpTransport
from tests.services.aggregator.collector import Collector
from tests.services.aggregator.traffic import Aggregator, outcome
from tests.services.hosting import context_of, empty
from tests.support.api import eventually


async def test_new_outcomes_of_real_traffic_are_published_once_where_that_is_switched_on(aggregator):
    silent = Aggregator(aggregator.db)
    aggregator.registry.publishing.add(aggregator.organization)
    real = aggregator.checked(outcome("p"), event={"source": "shop", "id": "t-123"})
    for _ in range(2):
        await aggregator.on_outcomes([real, real, *aggregator.series("p", origin="run"), *silent.series("p")])
    [published] = await aggregator.published()
    assert (published["turn"], published["event"]) == (real.about.turn, {"source": "shop", "id": "t-123"})
    assert ([one["status"] for one in published["outcomes"]], "key" in published) == (["passed"], False)
    assert await silent.published() == []


async def test_outcomes_are_counted_and_not_published_while_threads_is_off(aggregator):
    aggregator.registry.publishing.add(aggregator.organization)
    aggregator.registry.off = {"threads": "the operator"}
    await aggregator.on_outcomes(aggregator.series("p"))
    assert (await aggregator.published(), await aggregator.rates()) == ([], {"polite": (1, 0, 0)})


async def test_a_registry_outage_delays_real_outcomes_without_losing_any_and_does_not_delay_a_run(aggregator):
    aggregator.registry.publishing.add(aggregator.organization)
    events, aggregator.registry.down = aggregator.series("pf"), True
    with pytest.raises(Unavailable):
        await aggregator.on_outcomes(events)
    await aggregator.on_outcomes(aggregator.series("p", origin="run"))
    aggregator.registry.down = False
    await aggregator.on_outcomes(events)
    assert (len(await aggregator.published()), await aggregator.rates()) == (2, {"polite": (1, 1, 0)})


@pytest.fixture
async def export(db, monkeypatch):
    """Hands a turn's outcomes over twice, and returns the collector once nothing waits any longer."""
    monkeypatch.setattr(exporter, "PAUSES", (0, 0))
    await empty(db, schema)
    unfinished = select(func.count()).where(jobs.table.c.finished_at.is_(None))

    async def run(*outcomes, statuses=()):
        with Collector(*statuses) as collector:
            async with aclosing(HttpTransport(collector.url)) as transport:
                exporting = Exporter(context_of(db, schema, outcomes_otlp_headers="X-Key=a%20b=="), transport)
                aggregator = Aggregator(db, exporting)
                events = [aggregator.checked(*outcomes), *aggregator.series("p", origin="run")]
                await aggregator.on_outcomes(events)
                await aggregator.on_outcomes(events)
                async with running([exporting.worker.run]):
                    await asyncio.to_thread(eventually, lambda: collector.headers)
                    while await db.read(lambda connection: connection.scalar(unfinished)):
                        await asyncio.sleep(0.02)
        return collector

    return run


async def test_each_new_outcome_is_one_evaluation_event(export):
    collector = await export(outcome("p", score=1), outcome("f", reason="Rude."), outcome("u", reason="No judge."))
    names = ("gen_ai.evaluation.score.label", "gen_ai.evaluation.score.value", "gen_ai.evaluation.explanation")
    assert [[attributes.get(name) for name in (*names, "error.type")] for _, attributes in collector.events] == [
        ["pass", 1.0, None, None],
        ["fail", None, "Rude.", None],
        [None, None, "No judge.", "undecided"],
    ]
    assert collector.headers[0]["x-key"] == "a b=="


@pytest.mark.parametrize(("statuses", "requests", "events"), [((503, 429), 3, 1), ((503,) * 5, 3, 0), ((400,), 1, 0)])
async def test_a_busy_collector_is_tried_again_for_a_while_and_a_loss_is_logged(
    export, caplog, statuses, requests, events
):
    collector = await export(outcome("p"), statuses=statuses)
    assert (len(collector.headers), len(collector.events)) == (requests, events)
    assert ("were not exported" in caplog.text) == (events == 0)


def test_headers_that_cannot_be_read_stop_the_start_without_being_quoted():
    with pytest.raises(SetupError, match="RUNJURY_OUTCOMES_OTLP_HEADERS") as refusal:
        Exporter(context_of(None, schema, outcomes_otlp_headers="Bearer hunter2"), None)
    assert "hunter2" not in str(refusal.value)
