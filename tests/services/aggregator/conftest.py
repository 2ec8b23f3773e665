import pytest

from runjury_kit.service import schema_of
from tests.services.aggregator.traffic import Aggregator
from tests.services.hosting import DATABASES, empty, migrated_database

schema = schema_of("aggregator")


@pytest.fixture(scope="package", params=DATABASES)
async def db(request, tmp_path_factory):
    async with migrated_database(request, tmp_path_factory.mktemp("aggregator"), schema) as database:
        yield database


@pytest.fixture
async def aggregator(db):
    await empty(db, schema)
    return Aggregator(db)
