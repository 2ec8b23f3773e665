"""One address for the replicas of a service, as a Kubernetes Service gives."""

import asyncio
import threading
from collections import Counter
from contextlib import closing, suppress


class Balancer:
    """Passes each connection to the next of `ports` that accepts it, and hangs up if none does."""

    def __init__(self, ports, address=("127.0.0.1", 0)):
        self.ports = list(ports)
        self._address = address
        self.accepted = Counter()
        self.ended = Counter()
        self._turn = 0
        self._open = set()

    def __enter__(self):
        self._ready = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()), daemon=True)
        self._thread.start()
        self._ready.wait()
        return self

    def __exit__(self, *exception):
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()

    def silence(self):
        """The connections that are open pass nothing on from now on. New ones work."""

        async def pause():
            for writer in self._open:
                writer.write = lambda data: None

        asyncio.run_coroutine_threadsafe(pause(), self._loop).result()

    def cut(self):
        """Nothing passes, on new connections either, until `mend`. Then it all arrives, as TCP sends it again."""
        self._loop.call_soon_threadsafe(self._whole.clear)

    def mend(self):
        self._loop.call_soon_threadsafe(self._whole.set)

    async def _serve(self):
        self._whole = asyncio.Event()
        self._whole.set()
        self._loop, self._stopping = asyncio.get_running_loop(), asyncio.Event()
        with closing(await asyncio.start_server(self._connect, *self._address)) as server:
            self.port = server.sockets[0].getsockname()[1]
            self.url = f"http://{self._address[0]}:{self.port}"
            self._ready.set()
            await self._stopping.wait()

    async def _connect(self, reader, writer):
        self._turn += 1
        first = self._turn % max(1, len(self.ports))
        with closing(writer), suppress(asyncio.CancelledError):
            for port in self.ports[first:] + self.ports[:first]:
                try:
                    their_reader, their_writer = await asyncio.open_connection("127.0.0.1", port)
                except OSError:
                    continue
                self.accepted[port] += 1
                self._open |= {writer, their_writer}
                await asyncio.gather(copy(reader, their_writer, self._whole), copy(their_reader, writer, self._whole))
                self._open -= {writer, their_writer}
                self.ended[port] += 1
                return


async def copy(reader, writer, whole=None):
    with closing(writer), suppress(OSError):
        while data := await reader.read(65536):
            if whole:
                await whole.wait()
            writer.write(data)
            await writer.drain()
