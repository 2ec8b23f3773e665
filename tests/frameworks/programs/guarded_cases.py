"""What each `guarded_*` program plays through the gateway. It prints what its framework made of every reply.

The clients find the gateway and the key in their usual variables.
"""

import json
import sys

from pydantic import BaseModel

AGENTS = sys.argv[1:]


class Term(BaseModel):
    days: int


def weather(city: str) -> str:
    """Says what the weather is like."""
    return f"sunny in {city}"


CASES = {
    "plain": {"messages": ["Hello", "Hello again"]},
    "tools": {"messages": ["Weather", "Weather again"], "tools": [weather]},
    "typed": {"messages": ["Term"], "output": Term},
    "blocked": {"messages": ["Account", "Hello"]},
    "masked": {"messages": ["Address"]},
    "refused": {"messages": ["Forbidden", "Hello"]},
    "typed and blocked": {"messages": ["Account"], "output": Term},
}


async def play(**ways):
    """A way takes an agent's name, `stream`, and a case's fields. It yields the answer to each message in turn."""
    played = []
    for way, converse in ways.items():
        for agent in AGENTS:
            for case, fields in CASES.items():
                for stream in (False, True):
                    answers = []
                    try:
                        async for answer in converse(agent, stream, **{"tools": [], "output": None, **fields}):
                            answers.append(answer.model_dump() if isinstance(answer, Term) else answer)
                    except Exception as error:
                        answers.append({"raised": type(error).__name__, "words": str(error)[:500]})
                    played.append({"way": way, "agent": agent, "case": case, "stream": stream, "answers": answers})
    print(json.dumps(played))
