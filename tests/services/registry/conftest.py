from types import SimpleNamespace

import pytest

from runjury_registry.organizations.bootstrap import bootstrap
from runjury_registry.tables import schema
from runjury_registry.tenant import Registry
from tests.services.hosting import context_of, migrated_database


@pytest.fixture
async def registry(tmp_path):
    async with migrated_database(SimpleNamespace(param="sqlite"), tmp_path, schema) as db:
        made = Registry(context_of(db, schema))
        await bootstrap(made, made.context.settings)
        yield made
