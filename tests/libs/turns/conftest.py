from tests.libs.models.conftest import outbound, server

__all__ = ["outbound", "server"]
