"""What the gateway tells an OpenAI client that asks for the models."""

from runjury_contracts.turns.chat import ChatModel, ChatModels
from runjury_kit.web.routing import AnyCaller, internal_router
from runjury_registry.store import agents
from runjury_registry.tenant import TheRegistry

router = internal_router()


@router.get("/chat-models")
async def chat_models(caller: AnyCaller, registry: TheRegistry) -> ChatModels:
    reached = await registry.read(caller.organization, lambda tenant: agents.newest(tenant, caller))
    models = [
        ChatModel(id=agent.identifier, created=int(agent.created_at.timestamp()), owned_by=caller.organization)
        for agent in reached
        if agent.form != "observed"
    ]
    return ChatModels(data=sorted(models, key=lambda model: model.id))
