from runjury_contracts.agents.models import AddressOf, Connection
from runjury_kit.web.router import InternalRouter
from runjury_kit.web.routing import AnyCaller
from runjury_registry.credentials import service
from runjury_registry.dependencies import TheRegistry

internal = InternalRouter()


@internal.post("/connections")
async def connection_to(caller: AnyCaller, registry: TheRegistry, address: AddressOf) -> Connection:
    return await service.connection_to(registry, caller, address)
