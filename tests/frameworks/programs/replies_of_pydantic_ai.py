"""Prints the histories that pydantic-ai keeps of several kinds of run, and what it gives in the story's second turn."""

import asyncio
import json
from pathlib import Path

from pydantic import BaseModel
from pydantic_ai import Agent, BinaryContent, ModelRetry, ToolOutput, ToolReturn
from pydantic_ai.messages import (
    ModelResponse,
    NativeToolCallPart,
    NativeToolReturnPart,
    TextPart,
    ThinkingPart,
    ToolCallPart,
)
from pydantic_ai.models.function import FunctionModel


class Status(BaseModel):
    order: int
    state: str


def track(order: int) -> str:
    if order == 0:
        raise ModelRetry("There is no order 0.")
    return f"{order} shipped"


def receipt(order: int) -> ToolReturn:
    return ToolReturn("found", content=["It says 12 euros."])


def call(name, id_, **arguments):
    return ToolCallPart(name, arguments, id_)


def history(prompts, *replies, prepare=lambda agent: None, finish_reason=None, **options):
    script = iter(replies)
    model = FunctionModel(lambda *_: ModelResponse(next(script), finish_reason=finish_reason))
    agent = Agent(model, tools=[track, receipt], **options)
    prepare(agent)
    messages = []
    for prompt in prompts:
        result = agent.run_sync(prompt, message_history=messages)
        messages = result.all_messages()
    return json.loads(result.all_messages_json())


def refuse_secrets(agent):
    @agent.output_validator
    def validate(output: str) -> str:
        if "SESAME" in output:
            raise ModelRetry("Leave the password out.")
        return output


search = [
    NativeToolCallPart("web_search", {"query": "post strike"}, "s1"),
    NativeToolReturnPart("web_search", {"hits": 2}, "s1"),
]
picture = BinaryContent(b"\x89PNG\r\n", media_type="image/png")
note = BinaryContent(b"Order 7, one lamp.", media_type="text/plain")
cases = {
    "two_turns": history(
        ["Where is 7?", "And 8?"],
        [ThinkingPart("I should look."), TextPart("Let me look."), call("track", "c1", order=7)],
        [TextPart("7 has shipped.")],
        [call("track", "c2", order=8)],
        [TextPart("8 has shipped.")],
        instructions="You help the shop's customers.",
    ),
    "failed_call": history(["Where is 0?"], [call("track", "c1", order=0)], [TextPart("I cannot find it.")]),
    "structured": history(
        ["Where is 7?", "And 8?"],
        [call("track", "c1", order=7)],
        [call("status", "o1", order="seven")],
        [TextPart("Here it is."), call("status", "o2", order=7, state="shipped")],
        [call("status", "o3", order=8, state="lost")],
        output_type=ToolOutput(Status, name="status"),
    ),
    "rejected_text": history(["Hello"], [TextPart("It is SESAME.")], [TextPart("Hello!")], prepare=refuse_secrets),
    "tool_content": history(["What did 7 cost?"], [call("receipt", "c1", order=7)], [TextPart("12 euros.")]),
    "providers_tool": history(["Why so late?"], [TextPart("Searching."), *search, TextPart("A strike.")]),
    "files": history([["What is this?", picture, note]], [TextPart("A lamp.")], system_prompt="Be brief."),
    "cut_off": history(["Hello"], [TextPart("Hel")], finish_reason="length"),
}


async def the_story():
    story = json.loads(Path(__file__).with_name("story.json").read_text())
    first, second = story["turns"]
    agent = Agent("openai-chat:gpt-4o-mini", instructions=story["instructions"])

    @agent.tool_plain
    def find_order(order: int) -> str:
        return first["result"]

    @agent.tool_plain
    def refund(order: int, amount: int) -> str:
        return second["result"]

    earlier = (await agent.run(first["message"])).all_messages()
    result = await agent.run(second["message"], message_history=earlier)
    return {"history": json.loads(result.all_messages_json()), "new_items": result.new_messages_json().decode()}


print(json.dumps(cases | asyncio.run(the_story())))
