"""What is left to do once an order's rows have been deleted."""

from collections.abc import Sequence
from functools import partial

from runjury_contracts.events.events import DeletionOrdered
from runjury_judge.losses.means import Means
from runjury_judge.losses.store import analyses
from runjury_judge.tables import rubrics
from runjury_kit.sweeping import sweep


async def obey(means: Means, orders: Sequence[DeletionOrdered]) -> None:
    db, row = means.context.db, rubrics.c
    for order in orders:
        if order.data.kind in ("thread", "user"):
            # Those that an earlier release kept do not say whose they are.
            nameless = row.run_id.is_not(None) & row.thread.is_(None)
            await sweep(db, rubrics, (row.organization == order.organization) & nameless)
        for analysis in await db.read(partial(analyses.unfinished, organization=order.organization)):
            await db.write(partial(analyses.pass_over_erased, analysis=analysis, wake=means.wake))
