"""The floor: the same requests and checks with nothing but aiohttp. It stores nothing and prints a count."""

import asyncio
import json
import re
import sys
import time
from pathlib import Path

import aiohttp

plan = json.loads(Path(sys.argv[1]).read_text())
checks = plan["checks"]
pattern = re.compile(checks["no_pattern"]["pattern"])


async def play(session, places, conversation):
    history, passed = [], 0
    async with places:
        for message in conversation:
            history.append({"role": "user", "content": message})
            body = {"model": "mock", "messages": history}
            started = time.perf_counter()
            async with session.post(f"{plan['base_url']}/chat/completions", json=body) as response:
                history.append((await response.json())["choices"][0]["message"])
            answer = history[-1]["content"]
            folded = answer.casefold()
            passed += (time.perf_counter() - started) * 1000 <= checks["response_time"]["max_ms"]
            passed += checks["contains"]["expected"].casefold() in folded
            passed += checks["not_contains"]["expected"].casefold() not in folded
            passed += not pattern.search(answer)
    return passed


async def main():
    places = asyncio.Semaphore(plan["concurrency"])
    async with aiohttp.ClientSession(raise_for_status=True) as session:
        print(sum(await asyncio.gather(*(play(session, places, messages) for messages in plan["conversations"]))))


asyncio.run(main())
