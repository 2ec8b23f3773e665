import pytest

from tests.e2e.secured.broker import SecuredKafka
from tests.support.servers import own_server


@pytest.fixture(scope="package")
def kafka():
    with own_server(SecuredKafka) as broker:
        broker.add_user("runjury")
        broker.add_user("shop")
        # These are the rights that the manual asks for.
        broker.grant("runjury", "TOPIC", "test", "READ", "WRITE", "CREATE", "DESCRIBE_CONFIGS", "ALTER_CONFIGS")
        broker.grant("runjury", "GROUP", "test", "READ")
        yield broker
