import asyncio

from anthropic import AsyncAnthropic, beta_async_tool
from guarded_cases import play, weather

client = AsyncAnthropic()


@beta_async_tool(name="weather")
async def ask_weather(city: str) -> str:
    """Says what the weather is like."""
    return weather(city)


async def reply_to(history, stream, tools, **options):
    if tools:
        runner = client.beta.messages.tool_runner(messages=history, tools=[ask_weather], stream=stream, **options)
        return await runner.until_done()
    if not stream:
        return await client.messages.parse(messages=history, **options)
    async with client.messages.stream(messages=history, **options) as events:
        return await events.get_final_message()


async def converse(name, stream, messages, tools, output):
    options = {"model": name, "max_tokens": 500, "system": "Help.", **({"output_format": output} if output else {})}
    history = []
    for message in messages:
        history.append({"role": "user", "content": message})
        reply = await reply_to(history, stream, tools, **options)
        history.append({"role": "assistant", "content": reply.content})
        [text] = [block.text for block in reply.content if block.type == "text"] or [None]
        yield reply.parsed_output if output else text


asyncio.run(play(messages=converse))
