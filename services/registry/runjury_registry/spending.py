"""What keys have spent this month, which the aggregator knows."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from datetime import date
from typing import Annotated

from fastapi import Depends

from runjury_base.problems import Unavailable
from runjury_contracts.billing.allowances import Amounts, against_limit
from runjury_contracts.billing.usage import MonthOf, Spent, SpentByKey
from runjury_kit.cache import Cache
from runjury_kit.service import Context
from runjury_kit.web.routing import TheContext
from runjury_registry.store import keys
from runjury_registry.tenant import Registry


class Bills:
    def __init__(self, context: Context) -> None:
        self._registry, self._aggregator = Registry(context), context.peer("aggregator")
        self._recent: Cache[tuple[str, str, date], Amounts] = Cache(self._against_limit, fresh=1)

    async def spent(self, organization: str, ids: Sequence[str], month: date) -> dict[str, Spent]:
        """Each key's, with that of the keys that draw on it. Raises Unavailable."""
        families = await self._registry.read(organization, lambda tenant: keys.families(tenant, ids))
        asked = MonthOf(keys=sorted({key for family in families.values() for key in family}), month=month)
        own = (await self._aggregator.ask(organization, "/internal/usage", SpentByKey, asked, wait=1)).keys
        return {key: Spent.total(own[one] for one in family if one in own) for key, family in families.items()}

    async def recent(self, organization: str, key: str, month: date) -> Amounts | None:
        """None while the aggregator is away, which must not stop turns: the ledger holds without it."""
        with suppress(Unavailable):
            return await self._recent.get((organization, key, month))
        return None

    async def _against_limit(self, asked: tuple[str, str, date]) -> Amounts:
        organization, key, month = asked
        return against_limit((await self.spent(organization, [key], month))[key])


def _open(context: Context) -> AbstractAsyncContextManager[Bills]:
    return nullcontext(Bills(context))


async def _bills(context: TheContext) -> Bills:
    return await context.shared.get(_open, context)


TheBills = Annotated[Bills, Depends(_bills)]
