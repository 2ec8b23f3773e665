"""Agreement with people outlasts the retention period."""

from datetime import timedelta

from sqlalchemy import select

from runjury_aggregator.labels import service, store
from runjury_aggregator.labels.tables import examples, judgements, past_labels
from runjury_contracts.events.events import OutcomesRecorded, RecordedOutcomes
from runjury_contracts.turns.outcomes import StepPlace
from tests.services.aggregator.traffic import outcome
from tests.services.aggregator.turns.test_erasure import deliver, failed_turn, order


async def counted(aggregator, **narrowed):
    """The cells of the one check's confusion matrix that are not empty."""
    checks = (await service.get_agreement(aggregator.context, aggregator.caller(), **narrowed)).checks
    return [(cell, count) for check in checks for cell, count in check.confusion if count]


async def rows(aggregator, table):
    query = select(table).filter_by(organization=aggregator.organization)
    return await aggregator.db.read(lambda connection: connection.execute(query).all())


async def marked(aggregator, turn_id, correct, **fields):
    pair = failed_turn(aggregator, f"{aggregator.organization}-{turn_id}", **fields)
    await deliver(aggregator, pair)
    if correct is not None:
        outcome_id = pair[1].data.outcomes[0].id
        await service.set_label(aggregator.context, aggregator.caller(), outcome_id, correct)


async def test_expired_marks_still_count_once_and_name_nobody(aggregator, monkeypatch):
    monkeypatch.setattr(store, "BATCH_ROWS", 2)
    old = {"time": aggregator.clock() - timedelta(days=20), "user": "ann", "thread": "of-ann"}
    for number, correct in enumerate([True, True, False, None]):
        await marked(aggregator, f"old-{number}", correct, **old)
    await marked(aggregator, "recent", True, user="ann")
    before = await counted(aggregator)

    for _ in range(2):
        await order(aggregator, "retention", before=aggregator.clock() - timedelta(days=5))
    assert await counted(aggregator) == before == [("true_fail", 3), ("false_fail", 1)]
    assert await counted(aggregator, agent="another") == []

    await order(aggregator, "user", "ann")
    assert await counted(aggregator) == [("true_fail", 2), ("false_fail", 1)]
    assert await rows(aggregator, judgements) == []
    left = str(await rows(aggregator, past_labels))
    assert not any(word in left for word in ("ann", "old-", "OUT-", "KEY-"))


async def test_an_expired_example_counts_until_its_run_is_deleted(aggregator):
    run = f"RUN-{aggregator.organization}"
    place = StepPlace(run=run, evaluation="EVL-1", scenario=0, repeat=1, step=0)
    turn = aggregator.turn(origin="run", should_pass=True, time=aggregator.clock() - timedelta(days=20))
    turn = turn.model_copy(update={"data": turn.data.model_copy(update={"place": place})})
    own = outcome("p").model_copy(update={"mode": None})
    await deliver(
        aggregator, (turn, OutcomesRecorded.after(turn, "test", RecordedOutcomes(subject=turn.about, outcomes=[own])))
    )

    await order(aggregator, "retention", before=aggregator.clock() - timedelta(days=5))
    assert await counted(aggregator, run=run) == [("true_pass", 1)]
    assert await rows(aggregator, examples) == await rows(aggregator, judgements) == []

    await order(aggregator, "run", run)
    assert await counted(aggregator) == []
