import asyncio
from functools import cache, partial

from guarded_cases import play
from langchain.agents import create_agent
from langchain_anthropic import ChatAnthropic
from langchain_openai import ChatOpenAI


async def converse(model_named, name, stream, messages, tools, output):
    model = model_named(model=name, streaming=stream)
    if output:
        yield await model.with_structured_output(output, method="json_schema").ainvoke(messages[0])
        return
    agent = create_agent(model, tools, system_prompt="Help.")
    history = []
    for message in messages:
        history = (await agent.ainvoke({"messages": [*history, {"role": "user", "content": message}]}))["messages"]
        yield history[-1].text


MODELS = {"chat": ChatOpenAI, "responses": partial(ChatOpenAI, use_responses_api=True), "messages": ChatAnthropic}
asyncio.run(play(**{way: partial(converse, cache(model)) for way, model in MODELS.items()}))
