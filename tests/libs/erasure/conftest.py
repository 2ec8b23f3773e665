from tests.libs.kit.conftest import database_url, db, empty_db, schema  # noqa: F401
