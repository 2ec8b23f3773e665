"""Prints what a service on Anthropic's client would answer in the story's second turn."""

import json
from pathlib import Path

from anthropic import Anthropic

STORY = json.loads(Path(__file__).with_name("story.json").read_text())
TOOLS = [{"name": turn["tool"], "input_schema": {"type": "object"}} for turn in STORY["turns"]]

client = Anthropic()
history = []
for turn in STORY["turns"]:
    history.append({"role": "user", "content": turn["message"]})
    events = []
    while history[-1]["role"] == "user":
        with client.messages.stream(model="m", max_tokens=100, messages=history, tools=TOOLS) as stream:
            events += [event.model_dump(mode="json") for event in stream]
            reply = stream.get_final_message()
        history.append({"role": "assistant", "content": [block.to_dict() for block in reply.content]})
        calls = [block for block in reply.content if block.type == "tool_use"]
        if results := [{"type": "tool_result", "tool_use_id": call.id, "content": turn["result"]} for call in calls]:
            history.append({"role": "user", "content": results})
print(json.dumps({"history": history, "last_reply": reply.model_dump(mode="json"), "events": events}))
