import asyncio
import subprocess
import sys

import pytest

import runjury
from runjury.evals.service import AsyncEvals
from runjury.spreadsheets import Spreadsheets
from tests.libs.sdk.test_publisher import take_all
from tests.support.mock_server import MockServer


def public(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def test_both_clients_have_the_same_methods():
    with runjury.Client("http://127.0.0.1:1", "key") as client:
        assert public(client) ^ public(runjury.AsyncClient) == {"close", "api"}
        assert (public(client.evals), public(client.spreadsheets)) == (public(AsyncEvals), public(Spreadsheets))


async def test_a_folder_s_client_is_given_again_until_it_is_closed(tmp_path):
    first = runjury.Client.local(tmp_path)
    assert runjury.Client.local(tmp_path / ".") is first
    first.close()
    first.close()
    with pytest.raises(RuntimeError, match="closed"):
        first.runs()
    with runjury.Client.local(tmp_path) as second:
        assert second.runs() == []


def test_a_client_that_cannot_open_says_so_at_once():
    with pytest.raises(runjury.SetupError, match="No server is named"):
        runjury.Client()


def run_program(code, argument):
    ended = subprocess.run([sys.executable, "-c", code, argument], capture_output=True, text=True, check=False)
    assert (ended.returncode, ended.stderr) == (0, "")


def test_a_program_that_never_closes_sends_its_turns_and_so_do_its_children():
    code = """
import multiprocessing, os, sys, runjury
client = runjury.Client(sys.argv[1], "key")
turn = {"agent": "shop", "answer": "Hello"}
worker = multiprocessing.get_context("fork").Process(target=client.publish, kwargs=turn | {"message": "worker"})
worker.start()
worker.join()
child = os.fork()
client.publish(**turn, message="parent" if child else "child")
if child:
    os.waitpid(child, 0)
"""
    with MockServer(take_all) as server:
        run_program(code, server.url.replace("127.0.0.1", "localhost"))
    messages = sorted(event["data"]["message"] for one in server.received for event in one.body)
    assert messages == ["child", "parent", "worker"]


@pytest.mark.long
async def test_a_program_that_never_closes_its_data_folder_leaves_its_turns_there(tmp_path):
    code = """
import sys, runjury
client = runjury.Client.local(sys.argv[1])
client.apply({"agents": [{"identifier": "shop", "endpoint": {"url": "http://127.0.0.1:1"}}]})
client.publish(agent="shop", message="Last words", answer="Hello")
"""
    run_program(code, tmp_path)
    async with runjury.AsyncClient.local(tmp_path) as client, asyncio.timeout(30):
        while not (turns := (await client.api.at("turns").json("GET"))["items"]):
            await asyncio.sleep(0.05)
    assert [turn["message"] for turn in turns] == ["Last words"]


@pytest.mark.parametrize("later", ["atexit.register(send)", "threading.Thread(target=send).start()"])
def test_a_client_that_is_opened_after_the_main_thread_has_ended_works(later):
    code = f"""
import atexit, sys, threading, time
from runjury import Client
def send():
    while threading.main_thread().is_alive():
        time.sleep(0.01)
    with Client(sys.argv[1], "key") as client:
        client.publish(agent="shop", message="Late", answer="Hello")
        assert client.flush().accepted == 1
    Client(sys.argv[1], "key")
{later}
"""
    with MockServer(take_all) as server:
        run_program(code, server.url)
    assert len(server.received) == 1
