"""Times searches among many turns on each database, and the CPU that storing a turn takes there.

A sample of distinct turns goes through the aggregator's intake, and SQL copies it back in time to make up the number.
"""

import asyncio
import json
import os
import time
from collections import Counter
from contextlib import ExitStack, aclosing, suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

from sqlalchemy import text

from deploy.local.postgres import Postgres
from runjury_aggregator.search.tables import INDEX_WAITING
from runjury_aggregator.search.words import COMMONEST, keys_of_search, terms_of
from runjury_aggregator.turns.tables import turns
from runjury_base.ids import derived_id
from runjury_kit.database.migrations import migrate
from runjury_kit.database.postgres import PostgresDatabase
from runjury_kit.database.schema import thread_hash
from runjury_kit.database.sqlite import SqliteDatabase
from runjury_kit.peers import Peer
from runjury_kit.service import Service, schema_of
from runjury_kit.settings import Settings
from runjury_kit.transport import AppTransport
from runjury_kit.web.app import ServiceApp
from tests.benchmarks.comparing import Target, machine, markdown, parser_for, require, targets
from tests.benchmarks.processes import scratch
from tests.benchmarks.prose import prose
from tests.services.aggregator.traffic import Aggregator

SAMPLE, BATCH, PAGE, TRIES = 5000, 200, 50, 5
SIZES = {"postgresql": 1_000_000, "sqlite": 100_000}
RARE_TURNS = 10


def sample(aggregator, name, start, extra=""):
    """Threads of three turns. Each turn has a number of its own, and either `evenword` or `oddword`."""
    return [
        aggregator.turn(
            id=derived_id("TRN", name, number),
            thread=f"{name}-{number // 3}/0000",
            time=start + timedelta(milliseconds=number),
            message=f"{prose(-1 - number, 44)} {10**6 + number} {'oddword' if number % 2 else 'evenword'}{extra}",
            answer=prose(number, 600),
        )
        for number in range(SAMPLE)
    ]


def copy(connection, name, laps):
    """Copies a sample to each of that many minutes before it. Each copy of a turn gets one more key, of its own."""
    on_postgresql = connection.dialect.name == "postgresql"
    table = f"aggregator.{turns.name}" if on_postgresql else turns.name
    connection.execute(text(f"CREATE TEMP TABLE sample AS SELECT * FROM {table} WHERE thread LIKE '{name}-%'"))
    for lap in range(laps, 0, -1):
        # A CRC is linear, so a name's other ending changes the same bits of every hash.
        flipped = thread_hash("/0000") ^ thread_hash(f"/{lap:04}")
        changed = {
            "id": f"id || '-{lap}'",
            "thread": f"replace(thread, '/0000', '/{lap:04}')",
            "thread_hash": f"(CAST(thread_hash AS bigint) | ({flipped})) - (thread_hash & ({flipped}))",
            "time": f"time - interval '{lap} minutes'",
            "words": "words || CAST(random() * 2e9 AS integer)",
        }
        if not on_postgresql:
            changed["time"] = f"datetime(time, '-{lap} minutes') || substr(time, 20)"
            changed["words"] = "words || ' ' || lower(hex(randomblob(4)))"
        values = ", ".join(changed.get(column.name, column.name) for column in turns.c)
        connection.execute(text(f"INSERT INTO {table} ({', '.join(turns.c.keys())}) SELECT {values} FROM sample"))
    connection.execute(text("DROP TABLE sample"))


def cpu_seconds(server):
    """Of this process, and of PostgreSQL's with the parallel workers that have ended."""
    pids = [server.pid, *Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text().split()] if server else []
    ticks = 0
    for pid in pids:
        with suppress(FileNotFoundError, ProcessLookupError):
            ticks += sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
    return time.process_time() + ticks / os.sysconf("SC_CLK_TCK")


async def fill(aggregator, total, cpu):
    """Gives the newest turns, and the CPU µs of storing each."""
    db = aggregator.db
    laps = max(6, total // SAMPLE)
    old_laps = max(1, laps // 20)
    half = laps // 2
    newest = sample(aggregator, "new", aggregator.clock())
    middle = sample(aggregator, "mid", aggregator.clock() - timedelta(minutes=half), " halfword")
    oldest = sample(aggregator, "old", aggregator.clock() - timedelta(minutes=laps), " halfword oldword")
    times = [aggregator.clock() - timedelta(minutes=laps * number / RARE_TURNS) for number in range(RARE_TURNS)]
    rare = [aggregator.turn(answer="rareword", thread=str(moment), time=moment) for moment in times]
    await aggregator.on_turns(rare)
    started = cpu()
    for events in (oldest, middle, newest):
        for start in range(0, SAMPLE, BATCH):
            await aggregator.on_turns(events[start : start + BATCH])
    cpu_us = (cpu() - started) / (3 * SAMPLE) * 1e6
    await db.write(partial(_list_limit, kilobytes=256 * 1024))
    await db.write(partial(copy, name="old", laps=old_laps - 1))
    await db.write(partial(copy, name="mid", laps=laps - half - old_laps - 1))
    await db.write(partial(copy, name="new", laps=half - 1))
    await db.write(_settle)
    return newest, cpu_us


def _list_limit(connection, kilobytes):
    if connection.dialect.name == "postgresql":
        limit = f"gin_pending_list_limit = {kilobytes}"
        connection.exec_driver_sql(f"ALTER INDEX aggregator.aggregator_word_index SET ({limit})")


def _settle(connection):
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(INDEX_WAITING)
    else:
        connection.exec_driver_sql("SET LOCAL work_mem = '256MB'")
        connection.exec_driver_sql("SELECT gin_clean_pending_list('aggregator.aggregator_word_index')")
        connection.exec_driver_sql(f"ANALYZE aggregator.{turns.name}")
        _list_limit(connection, 1024)


def searches(events):
    """By what is searched for: the words, and how many turns the first page must have."""
    counts = Counter(
        term for event in events for term in terms_of(f"{event.data.turn.message} {event.data.turn.answer}")
    )

    def word_in(share):
        return min(
            (word for word in counts if word.isalpha() and keys_of_search("", None, [word]).indexed),
            key=lambda word: abs(counts[word] / SAMPLE - share),
        )

    return {
        "A word in no turn": ("noword", 0),
        f"A word in {RARE_TURNS} turns": ("rareword", RARE_TURNS),
        "A word in 0.3% of the turns": (word_in(0.003), PAGE),
        "A word in 1%": (word_in(0.01), PAGE),
        "A word in 5%": (word_in(0.05), PAGE),
        "A word in nearly all": ("the", PAGE),
        "That and the rare word": ("the rareword", 0),
        "Two words, each in half, never together": ("evenword oddword", 0),
        "A word in the oldest 5% alone": ("oldword", PAGE),
        "A word in the older half alone": ("halfword", PAGE),
        "The commonest words, never together": (" ".join(map(bytes.decode, COMMONEST[-40:])), 0),
    }


async def timed(peer, caller, target, wanted, cpu):
    """The median milliseconds, and the mean of the CPU's."""
    times = []
    before = cpu()
    for _ in range(TRIES):
        started = time.perf_counter()
        reply = await peer.forward(caller, "GET", target, {}, b"")
        times.append((time.perf_counter() - started) * 1000)
        require(f"{target}, which gave {reply.body[:200]}", reply.status, 200)
        require(target, len(json.loads(reply.body)["items"]), wanted)
    return median(times), (cpu() - before) / TRIES * 1000


async def measure(database, total):
    schema = schema_of("aggregator")
    with ExitStack() as stack:
        server = stack.enter_context(Postgres()) if database == "postgresql" else None
        cpu = partial(cpu_seconds, server)
        if server is None:
            db = SqliteDatabase(stack.enter_context(scratch()) / "runjury.db")
        else:
            settings = Settings(database_url=server.url)
            db = PostgresDatabase(settings, schema.service, timeouts=False)
        async with aclosing(db):
            await db.write(partial(migrate, schema=schema))
            aggregator = Aggregator(db)
            newest, cpu_us = await fill(aggregator, total, cpu)
            transport = AppTransport(lambda: ServiceApp(aggregator.context, Service()))
            peer = Peer("aggregator", transport, aggregator.context.keyring)
            caller = aggregator.caller()
            return cpu_us, {
                (what, listed): await timed(peer, caller, f"/v1/{listed}?{urlencode({'q': q})}", wanted, cpu)
                for what, (q, wanted) in searches(newest).items()
                for listed in ("turns", "threads")
            }


def main():
    counts = {f"{name}_turns": (total, f"turns on {name}") for name, total in SIZES.items()}
    options = parser_for("search", __doc__, SIZES, **counts).parse_args()
    totals = {name: getattr(options, f"{name}_turns") for name in options.contenders}
    results = {name: asyncio.run(measure(name, total)) for name, total in totals.items()}
    columns = [(name, listed) for name in results for listed in ("turns", "threads")]
    searched = dict.fromkeys(what for _, times in results.values() for what, _ in times)
    rows = [
        [what, *("{:.0f} ({:.0f})".format(*results[name][1][what, listed]) for name, listed in columns)]
        for what in searched
    ]
    print(f"Milliseconds for a page of {PAGE}, medians of {TRIES} (and means of the CPU's), on {machine()}.\n")
    print(markdown(["", *(f"{totals[name]:,} on {name}: {listed}" for name, listed in columns)], rows), end="\n\n")
    for name, (cpu_us, _) in results.items():
        print(f"Storing a turn on {name} took {cpu_us:.0f} µs of CPU, the database's included.\n")
    slowest = {name: max(times.values())[0] for name, (_, times) in results.items()}
    print(targets(*(Target(f"The slowest search on {name}", ms, "under", 300, " ms") for name, ms in slowest.items())))


if __name__ == "__main__":
    main()
