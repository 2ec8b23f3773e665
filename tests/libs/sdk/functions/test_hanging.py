"""A function that hangs holds up neither the run nor the process."""

import asyncio
import os
import subprocess
import sys
import threading

import pytest

from runjury.functions import calls, threads
from runjury.functions.function import UserFunction
from runjury_base.functions import FunctionFailed
from tests.libs.sdk.functions.suites import python, suite_of
from tests.support.api import step
from tests.support.processes import complete

HANGING = """
    import asyncio, threading
    from concurrent.futures import ThreadPoolExecutor

    forever = threading.Event().wait

    def plain(): forever()
    async def waiting(): await asyncio.Event().wait()
    async def blocking(): forever()
    async def on_a_thread(): await asyncio.to_thread(forever)
    def in_a_pool(): ThreadPoolExecutor().submit(forever).result()
    async def deaf():
        while True:
            try:
                await asyncio.Event().wait()
            except asyncio.CancelledError:
                pass

    def answer(message): return globals()[message]()
"""
WAYS = ["plain", "waiting", "on_a_thread", "in_a_pool", "deaf", "blocking"]


@pytest.fixture
def released():
    event = threading.Event()
    yield event
    event.set()


@pytest.fixture
def time_is_up(monkeypatch):
    """The clock stands still until this is called, and then jumps."""
    now = [0]
    monkeypatch.setattr(calls, "monotonic", lambda: now[-1])
    return lambda: now.append(1000)


async def ask(function, timeout_ms):
    return (await UserFunction(function, "agent").call({"message": "Hi"}, timeout_ms)).document["answer"]


async def test_a_plain_function_is_left_behind_and_the_error_shows_where_it_waits(released, time_is_up):
    def stuck():
        time_is_up()
        released.wait()

    with pytest.raises(FunctionFailed, match=r"(?s)did not return within 50 ms.*in stuck"):
        await ask(stuck, 50)


async def test_an_async_function_is_cancelled_and_its_loop_stays_in_use(time_is_up, monkeypatch):
    monkeypatch.setattr(threads, "STUCK_SECONDS", 60)
    cancelled = threading.Event()

    async def stuck():
        time_is_up()
        try:
            await asyncio.Event().wait()
        finally:
            cancelled.set()

    async def which_loop():
        return str(id(asyncio.get_running_loop()))

    before = await ask(which_loop, None)
    with pytest.raises(FunctionFailed, match=r"(?s)did not return within 50 ms.*in stuck"):
        await ask(stuck, 50)

    assert await asyncio.to_thread(cancelled.wait, 30)
    assert await ask(which_loop, None) == before != str(id(asyncio.get_running_loop()))


async def test_the_calls_behind_one_that_blocks_the_loop_are_still_answered(released, time_is_up, monkeypatch):
    monkeypatch.setattr(threads, "STUCK_SECONDS", 0.05)

    async def blocking():
        time_is_up()
        released.wait()

    async def fine():
        return "Fine."

    blocked, behind = await asyncio.gather(ask(blocking, 50), ask(fine, 50), return_exceptions=True)

    assert "was blocked" in str(blocked)
    assert "in blocking" in str(blocked)
    assert [behind, await ask(fine, None)] == ["Fine.", "Fine."]


POOL_OF_A_DAEMON = """
import atexit, threading
from concurrent.futures import ThreadPoolExecutor

def use_a_pool():
    worker = pool.submit(threading.current_thread).result()
    worker.join = lambda: print("joined a daemon" if worker.daemon else "joined")

pool = ThreadPoolExecutor()
daemon = threading.Thread(target=use_a_pool, daemon=True)
daemon.start()
daemon.join()
atexit.register(print, "atexit")
"""


def test_python_joins_even_a_daemons_pool_before_any_public_hook_which_is_why_private_names_are_used():
    """Once the first of these fails, `exiting.py` can go. If the second does, Python has changed those names."""
    given_up = "from runjury.functions.exiting import unfinished_calls; unfinished_calls.add(1)"

    def printed(code):
        return subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()

    assert printed(POOL_OF_A_DAEMON) == ["joined a daemon", "atexit"]
    assert printed(POOL_OF_A_DAEMON + given_up) == ["atexit"]


@pytest.mark.long
def test_a_script_ends_whichever_way_its_functions_hang(project):
    script = f"""
        import runjury, my_agent
        evaluate = runjury.Client.local().evals.evaluate
        asked = evaluate({WAYS}, agent=my_agent.answer, metrics=lambda: True, timeout_ms=200, concurrency=1)
        graded = evaluate([{{"question": one, "answer": "Hi"}} for one in {WAYS}], my_agent.answer, timeout_ms=200)
        print(*(played.steps[0].error for played in asked.report.scenarios))
        print(*(played.steps[0].outcomes[0].reason for played in graded.report.scenarios))
    """
    folder = project({}, my_agent=HANGING, script=script).parent

    done = subprocess.run([sys.executable, "script.py"], cwd=folder, capture_output=True, text=True, timeout=120)

    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("did not return within 200 ms") == 2 * len(WAYS)


@pytest.mark.long
def test_an_interrupted_script_ends_while_its_function_hangs_in_a_pool(project):
    script = """
        import signal, threading, runjury
        from concurrent.futures import ThreadPoolExecutor

        def tool():
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            threading.Event().wait()

        signal.signal(signal.SIGINT, signal.default_int_handler)
        agent = lambda: ThreadPoolExecutor().submit(tool).result()
        runjury.Client.local().evals.evaluate(["Hi"], agent=agent, metrics=lambda: True, timeout_ms=3_600_000)
    """
    folder = project({}, script=script).parent

    done = subprocess.run([sys.executable, "script.py"], cwd=folder, capture_output=True, text=True, timeout=120)

    assert done.stderr.endswith("KeyboardInterrupt\n")


@pytest.mark.long
def test_the_command_ends_and_says_where_an_agent_and_a_check_hang(project):
    steps = [step("Hi", python("my_agent:in_a_pool", timeout_ms=200)), step("Stop")]
    source = f"{HANGING}\n    def reply(message): return 'Hello.' if message == 'Hi' else plain()"
    file = project(suite_of(*steps, function="my_agent:reply", timeout_ms=1000), my_agent=source)

    done = complete(["run", file], os.environ, folder=file.parent.parent, within=120)

    assert (done.returncode, done.stderr) == (1, "")
    assert all(part in done.stdout for part in ("within 200 ms", "within 1,000 ms", "in plain", "in in_a_pool"))
