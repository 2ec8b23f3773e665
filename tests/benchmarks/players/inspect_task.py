"""Inspect AI: a sample for each conversation, a solver that takes its turns, and a scorer that checks each step.

With `--count` in place of a plan, it prints the passed checks that the stored log holds.
"""

import json
import re
import sys
import time
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.log import list_eval_logs, read_eval_log
from inspect_ai.model import ChatMessageUser, get_model
from inspect_ai.scorer import Score, mean, scorer
from inspect_ai.solver import solver

LOGS = "logs"


@solver
def take_turns():
    async def solve(state, generate):
        durations = []
        for turn, message in enumerate(state.metadata["messages"]):
            if turn:  # The first message is the sample's input.
                state.messages.append(ChatMessageUser(content=message))
            started = time.perf_counter()
            state = await generate(state)
            durations.append((time.perf_counter() - started) * 1000)
        state.store.set("durations", durations)
        return state

    return solve


@scorer(metrics=[mean()])
def rules(checks):
    pattern = re.compile(checks["no_pattern"]["pattern"])

    def outcomes(answer, duration):
        folded = answer.casefold()
        return [
            checks["contains"]["expected"].casefold() in folded,
            checks["not_contains"]["expected"].casefold() not in folded,
            not pattern.search(answer),
            duration <= checks["response_time"]["max_ms"],
        ]

    async def score(state, _target):
        answers = [message.text for message in state.messages if message.role == "assistant"]
        steps = [outcomes(*step) for step in zip(answers, state.store.get("durations"), strict=True)]
        return Score(value=sum(map(all, steps)) / len(steps), metadata={"steps": steps})

    return score


def play(plan):
    samples = [Sample(input=messages[0], metadata={"messages": messages}) for messages in plan["conversations"]]
    inspect_ai.eval(
        inspect_ai.Task(dataset=samples, solver=take_turns(), scorer=rules(plan["checks"])),
        model=get_model("openai-api/mock/mock", base_url=plan["base_url"], api_key="unused"),
        max_connections=plan["concurrency"],
        max_samples=plan["concurrency"],
        max_retries=0,
        log_dir=LOGS,
        display="none",
    )


def count():
    [stored] = list_eval_logs(LOGS)
    log = read_eval_log(stored)
    if log.status != "success":
        sys.exit(str(log.error))
    print(sum(sum(step) for sample in log.samples for step in sample.scores["rules"].metadata["steps"]))


if sys.argv[1] == "--count":
    count()
else:
    play(json.loads(Path(sys.argv[1]).read_text()))
