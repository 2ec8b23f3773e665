"""The application that calls through a guard."""

import asyncio
import json
import time

import aiohttp

from tests.benchmarks.comparing import require
from tests.benchmarks.product import AGENT
from tests.benchmarks.workloads import ANSWER


class Caller:
    """Use it with `async with`. `asked` has every message that it has sent."""

    def __init__(self, url, key=None):
        self._url, self._headers = f"{url}/v1/chat/completions", {"Authorization": f"Bearer {key}"} if key else {}
        self.asked = []

    async def __aenter__(self):
        connector = aiohttp.TCPConnector(limit=0)
        self._session = aiohttp.ClientSession(connector=connector, headers=self._headers, raise_for_status=True)
        return self

    async def __aexit__(self, *_):
        await self._session.close()

    async def answer(self, message=None):
        async with self._post(message) as response:
            return (await response.json())["choices"][0]["message"]["content"]

    async def timed(self):
        """The seconds that one ordinary call takes."""
        started = time.perf_counter()
        require("The answer", await self.answer(), ANSWER)
        return time.perf_counter() - started

    async def stream(self, message=None):
        """The seconds until the first text, and all the text."""
        started, first_s, text = time.perf_counter(), None, ""
        async with self._post(message, stream=True) as response:
            async for line in response.content:
                for choice in json.loads(line[6:])["choices"] if line.startswith(b"data: {") else ():
                    text += choice["delta"].get("content") or ""
                if text and first_s is None:
                    first_s = time.perf_counter() - started
        return first_s, text

    async def flood(self, requests, concurrency):
        remaining = iter(range(requests))

        async def call_on():
            for _ in remaining:
                await self.timed()

        await asyncio.gather(*(call_on() for _ in range(concurrency)))

    def _post(self, message, **more):
        # No two ordinary messages are alike, so a cache cannot help.
        self.asked.append(message or f"Question {len(self.asked)}: where is my refund?")
        messages = [{"role": "user", "content": self.asked[-1]}]
        return self._session.post(self._url, json={"model": AGENT, "messages": messages, **more})
