"""pydantic-evals: a case for each conversation, a task that takes its turns, and an evaluator for each rule.

It has no notion of a turn and no client, so the loop and the call are the user's. It stores nothing and prints a count.
"""

import asyncio
import json
import re
import sys
import time
from collections.abc import Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from pydantic_evals import Case, Dataset
from pydantic_evals.evaluators import Evaluator

plan = json.loads(Path(sys.argv[1]).read_text())
checks = plan["checks"]
pattern = re.compile(checks["no_pattern"]["pattern"])


@dataclass
class Step:
    answer: str
    duration_ms: float


@dataclass
class EveryStep(Evaluator):
    rule: str
    holds: Callable[[Step], bool]

    def evaluate(self, ctx):
        return {f"{self.rule} {number}": self.holds(step) for number, step in enumerate(ctx.output)}


RULES = [
    EveryStep("contains", lambda step: checks["contains"]["expected"].casefold() in step.answer.casefold()),
    EveryStep("not_contains", lambda step: checks["not_contains"]["expected"].casefold() not in step.answer.casefold()),
    EveryStep("no_pattern", lambda step: not pattern.search(step.answer)),
    EveryStep("response_time", lambda step: step.duration_ms <= checks["response_time"]["max_ms"]),
]


# Each client is imported only if it is used, since start-up is timed.
@asynccontextmanager
async def by_openai():
    from openai import AsyncOpenAI

    async def ask(messages):
        return (await client.chat.completions.create(model="mock", messages=messages)).choices[0].message.content

    async with AsyncOpenAI(base_url=plan["base_url"], api_key="unused", max_retries=0) as client:
        yield ask


@asynccontextmanager
async def by_aiohttp():
    from aiohttp import ClientSession

    async def ask(messages):
        body = {"model": "mock", "messages": messages}
        async with session.post(f"{plan['base_url']}/chat/completions", json=body) as response:
            return (await response.json())["choices"][0]["message"]["content"]

    async with ClientSession(raise_for_status=True) as session:
        yield ask


async def main(client):
    async def take_turns(messages):
        history, steps = [], []
        for message in messages:
            history.append({"role": "user", "content": message})
            started = time.perf_counter()
            answer = await ask(history)
            steps.append(Step(answer, (time.perf_counter() - started) * 1000))
            history.append({"role": "assistant", "content": answer})
        return steps

    cases = [Case(inputs=messages) for messages in plan["conversations"]]
    dataset = Dataset(name="replay", cases=cases, evaluators=RULES)
    async with client() as ask:
        report = await dataset.evaluate(take_turns, max_concurrency=plan["concurrency"], progress=False)
    print(sum(assertion.value for case in report.cases for assertion in case.assertions.values()))


asyncio.run(main({"openai": by_openai, "aiohttp": by_aiohttp}[sys.argv[2]]))
