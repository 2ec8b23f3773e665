import asyncio
from functools import partial

from guarded_cases import play
from pydantic_ai import Agent, AgentRunResultEvent


async def converse(provider, name, stream, messages, tools, output):
    agent = Agent(f"{provider}:{name}", instructions="Help.", tools=tools, output_type=output or str)
    history = []
    for message in messages:
        if stream:
            async with agent.run_stream_events(message, message_history=history) as events:
                [result] = [event.result async for event in events if isinstance(event, AgentRunResultEvent)]
        else:
            result = await agent.run(message, message_history=history)
        history = result.all_messages()
        yield result.output


PROVIDERS = {"chat": "openai-chat", "responses": "openai-responses", "messages": "anthropic"}
asyncio.run(play(**{way: partial(converse, provider) for way, provider in PROVIDERS.items()}))
