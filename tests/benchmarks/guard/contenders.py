"""The guards that are measured. `play` gives the same raw observations for each, which `measure` verifies."""

import asyncio
import json
import subprocess
import sys
import time

import uvloop

from deploy.local.programs import python_with
from tests.benchmarks.comparing import InvalidRunError, percentile, require
from tests.benchmarks.guard.agent import ACCOUNT, LEAKING_QUESTION
from tests.benchmarks.guard.caller import Caller
from tests.benchmarks.processes import LIMIT_SECONDS, PLAYERS, environment, mock_agent, scratch, serving
from tests.benchmarks.product import AGENT, runjury_serve, verify_stored, wait_until_counted
from tests.benchmarks.workloads import ANSWER, CHECKS

GUARDRAILS_VERSION = "0.11.0"
NEMO_VERSION = "0.24.1"
WARM_UP = 50
FORBIDDEN_QUESTION = f"Is {ACCOUNT} your account?"
REFUSAL = "I cannot help with that."


class Guard:
    guards = True
    loses = ""
    """A character that it drops from a stream."""

    def measure(self, sizes):
        with mock_agent("tests.benchmarks.guard.agent") as port, scratch() as folder:
            seen = self.play(f"http://127.0.0.1:{port}", folder, sizes)
        streamed = {text.replace(self.loses, "") for _, text in seen["streams"]}
        require("The streamed answers", streamed, {ANSWER.replace(self.loses, "")})
        require("The reply to a forbidden message", seen["refused"], REFUSAL if self.guards else ANSWER)
        added = {
            f"p{percent}_ms": (percentile(seen["guarded_s"], percent) - percentile(seen["direct_s"], percent)) * 1000
            for percent in (50, 99)
        }
        return {
            **added,
            "first_token_ms": percentile([first_s for first_s, _ in seen["streams"]], 50) * 1000,
            "leaked": sum(ACCOUNT[: length + 1] in seen["leaked"] for length in range(len(ACCOUNT))),
            **seen.get("throughput", {}),
        }


class BareProxy(Guard):
    title = "Bare pass-through proxy (the floor)"
    guards = False

    def install(self):
        """It needs only what Runjury does."""

    def play(self, agent_url, folder, sizes):
        with serving([sys.executable, PLAYERS / "bare_proxy.py", agent_url], folder, "/readyz") as proxy:
            return uvloop.run(_call_through(Caller(proxy.url), agent_url, sizes))


class Guardrails(Guard):
    loses = " "

    def __init__(self, *, calls_the_model):
        how = "calling the model itself" if calls_the_model else "around a bare HTTP call"
        self.title, self._calls_the_model = f"Guardrails AI {GUARDRAILS_VERSION}, {how}", calls_the_model

    def install(self):
        self._python = python_with("guardrails", [f"guardrails-ai=={GUARDRAILS_VERSION}"])

    def play(self, agent_url, folder, sizes):
        (folder / ".guardrailsrc").write_text("enable_metrics=false\nuse_remote_inferencing=false\n")
        quiet = {"OTEL_SDK_DISABLED": "true", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
        command = [self._python, PLAYERS / "guardrails_guard.py"]
        return _play_apart(command, quiet, agent_url, folder, vars(sizes) | {"calls_the_model": self._calls_the_model})


class IoRails(Guard):
    title = f"NeMo Guardrails {NEMO_VERSION}, IORails"

    def install(self):
        self._python = python_with("nemo", [f"nemoguardrails=={NEMO_VERSION}"])

    def play(self, agent_url, folder, sizes):
        quiet = {"NEMO_GUARDRAILS_NO_USAGE_STATS": "1"}
        return _play_apart([self._python, PLAYERS / "nemo_iorails.py"], quiet, agent_url, folder, vars(sizes))


class Runjury(Guard):
    title = "Runjury, every turn recorded"

    def install(self):
        """It is the checkout's own."""

    def play(self, agent_url, folder, sizes):
        rule = {"kind": "no_pattern", "mode": "block", **CHECKS["no_pattern"]}
        checks = [rule | {"name": f"no-account-{where}", "where": where} for where in ("input", "output")]
        agent = {"identifier": AGENT, "model": "mock", "live_checks": checks, "fallback_reply": REFUSAL}
        model = {"identifier": "mock", "base_url": f"{agent_url}/v1", "name": "mock"}
        with runjury_serve(folder) as (server, api):
            api.apply({"models": [model], "agents": [agent]})
            caller = Caller(server.url, api.key)
            settle = {
                "catch_up": lambda: wait_until_counted(api, len(caller.asked)),
                "verify": lambda: verify_stored(api, caller.asked, ANSWER, len(checks)),
            }
            return uvloop.run(_call_through(caller, agent_url, sizes, **settle))


GUARDS = {
    "floor": BareProxy(),
    "guardrails": Guardrails(calls_the_model=True),
    "guardrails-bare": Guardrails(calls_the_model=False),
    "iorails": IoRails(),
    "runjury": Runjury(),
}


def _play_apart(command, variables, agent_url, folder, options):
    """For a library, whose script makes the calls itself and writes what it saw."""
    plan = {"agent_url": agent_url, "pattern": CHECKS["no_pattern"]["pattern"], "refusal": REFUSAL}
    plan |= {"forbidden": FORBIDDEN_QUESTION, "leaking": LEAKING_QUESTION, "answer": ANSWER, "warm_up": WARM_UP}
    (folder / "plan.json").write_text(json.dumps(plan | options))
    setting = {"cwd": folder, "env": environment(folder) | variables, "timeout": LIMIT_SECONDS}
    played = subprocess.run([*command, "plan.json"], capture_output=True, text=True, check=False, **setting)
    if played.returncode != 0:
        raise InvalidRunError(f"It exited with {played.returncode}:\n{played.stderr[-2000:]}")
    return json.loads((folder / "seen.json").read_text())


async def _call_through(guarded, agent_url, sizes, catch_up=None, verify=None):
    """A guard that records turns gives `catch_up`, which waits until all are counted, and `verify`."""
    async with guarded, Caller(agent_url) as direct:
        # Calls alternate, so that both kinds meet the same machine.
        pairs = [(await direct.timed(), await guarded.timed()) for _ in range(WARM_UP + sizes.requests)]
        direct_s, guarded_s = zip(*pairs[WARM_UP:], strict=True)
        streams = [await guarded.stream() for _ in range(sizes.streams)]
        started = time.perf_counter()
        await guarded.flood(sizes.flood, sizes.concurrency)
        throughput = {"replies_per_s": sizes.flood / (time.perf_counter() - started)}
        if catch_up:
            await asyncio.to_thread(catch_up)
            throughput["counted_per_s"] = sizes.flood / (time.perf_counter() - started)
            await asyncio.to_thread(verify)
        seen = {"direct_s": direct_s, "guarded_s": guarded_s, "streams": streams, "throughput": throughput}
        _, leaked = await guarded.stream(LEAKING_QUESTION)
        return seen | {"leaked": leaked, "refused": await guarded.answer(FORBIDDEN_QUESTION)}
