import asyncio

from agents import Agent, Runner, function_tool
from guarded_cases import play


async def converse(name, stream, messages, tools, output):
    agent = Agent("Shop", instructions="Help.", model=name, tools=list(map(function_tool, tools)), output_type=output)
    history = []
    for message in messages:
        history.append({"role": "user", "content": message})
        if stream:
            result = Runner.run_streamed(agent, history)
            events = [event.data async for event in result.stream_events() if event.type == "raw_response_event"]
            text = "".join(event.delta for event in events if event.type == "response.output_text.delta")
            assert output or text == result.final_output, text
        else:
            result = await Runner.run(agent, history)
        history = result.to_input_list()
        yield result.final_output


asyncio.run(play(responses=converse))
