"""The mock agent as a function. It answers only a message that comes with its conversation's history."""

import json
from pathlib import Path

CONVERSATIONS, ANSWERS = json.loads(Path("answers.json").read_text())
SAID = [[text for message in messages for text in (message, ANSWERS[message])] for messages in CONVERSATIONS]
HISTORIES = {said[at]: said[: at + 1] for said in SAID for at in range(0, len(said), 2)}


def plain(message, messages):
    if [one["content"] for one in messages] != HISTORIES.pop(message):
        raise ValueError("The call does not carry its conversation's history.")
    return ANSWERS[message]


async def awaited(message, messages):
    return plain(message, messages)
