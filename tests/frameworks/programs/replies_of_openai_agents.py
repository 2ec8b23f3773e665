"""Prints what a service on the OpenAI Agents SDK, or on OpenAI's client, would answer in the story's second turn."""

import asyncio
import json
from pathlib import Path

from agents import Agent, OpenAIChatCompletionsModel, Runner, function_tool
from openai import AsyncOpenAI

STORY = json.loads(Path(__file__).with_name("story.json").read_text())
FIRST, SECOND = STORY["turns"]


@function_tool
def find_order(order: int) -> str:
    return FIRST["result"]


@function_tool
def refund(order: int, amount: int) -> str:
    return SECOND["result"]


async def chat_chunks(client):
    """Both rounds of a tool loop, as a service relays them."""
    messages = [{"role": "user", "content": SECOND["message"]}]
    tools = [{"type": "function", "function": {"name": "refund"}}]
    chunks = []
    for _ in range(2):
        stream = await client.chat.completions.create(model="m", messages=messages, tools=tools, stream=True)
        chunks += [chunk.model_dump(mode="json") async for chunk in stream]
        messages.append({"role": "tool", "tool_call_id": "call1_0", "content": SECOND["result"]})
    return chunks


async def main():
    client = AsyncOpenAI()
    agent = Agent(name="support", instructions=STORY["instructions"], tools=[find_order, refund])
    first = await Runner.run(agent, FIRST["message"])
    asked = [*first.to_input_list(), {"role": "user", "content": SECOND["message"]}]
    second = await Runner.run(agent, asked)
    last = await client.responses.create(model="m", input=second.to_input_list()[:-1], tools=[])
    # On a chat model, the SDK makes the events of Responses itself.
    streamed = Runner.run_streamed(agent.clone(model=OpenAIChatCompletionsModel("m", client)), asked)
    raw = [event.data async for event in streamed.stream_events() if event.type == "raw_response_event"]
    cases = {
        "history": second.to_input_list(),
        "new_items": [item.to_input_item() for item in second.new_items],
        "last_reply": last.model_dump(mode="json"),
        "events": [event.model_dump(mode="json") for event in raw],
        "chat_chunks": await chat_chunks(client),
    }
    print(json.dumps(cases))


asyncio.run(main())
