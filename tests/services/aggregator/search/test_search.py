"""Both databases find the same turns, by their index and without it, and keep nothing of a deleted one."""

import random
from contextlib import aclosing, suppress
from datetime import timedelta
from functools import partial
from types import SimpleNamespace

import pytest
from sqlalchemy import create_engine, select, text, update

from runjury_aggregator.search import index, store
from runjury_aggregator.search.tables import INDEX_WAITING
from runjury_aggregator.search.words import keys_of_search, terms_of
from runjury_aggregator.tables import schema
from runjury_aggregator.threads.service import list_threads
from runjury_aggregator.turns.selection import TurnSelection
from runjury_aggregator.turns.service import list_turns
from runjury_aggregator.turns.tables import turns
from runjury_checks.transcripts import Remark
from runjury_kit.database.columns import now
from runjury_kit.database.migrations import Unfinished, migrate, upgrade
from runjury_kit.database.pagination import Paging
from runjury_kit.database.sqlite import SqliteDatabase
from tests.services.aggregator.feedback.test_feedback import SPAN, TRACE, give, listed, order
from tests.services.aggregator.traffic import Aggregator, outcome
from tests.services.hosting import DATABASES, migrated_database

INDEXING = "0015"
"""The revision that indexes the stored turns."""
TEXTS = {
    "lamp": "The desk LAMP, order #A-1042, costs $19.99.",
    "lamps": "Lamps don't flicker OR hum; write to ann@example.com",
    "accents": "Un café à Zu\u0308rich, große Straße, Łódź",
    "greek": "Η ΟΔΟΣ είναι κλειστή",
    "tokyo": "東京都のランプはiPhone15より安い",
    "near": "東京から京都へ",
    "thai": "โคมไฟราคาเท่าไหร่",
    "korean": "램프를 주문했어요",
    "hindi": "किताब कहाँ है",
    "arabic": "الكِتَاب ٤٢",
    "json": r'{"say": "Sorry.\nRugs ship from M\u00fcnchen \ud83d\ude00", "see": "D:\\table"}',
    "path": r"[1] C:\notes",
    "hidden": "re\u00adfund™ ＦＵＬＬ",
}
SEARCHES = {
    "lamp": "lamp",
    "lam": "",
    "THE": "lamp",
    "the or": "",
    "the flicker": "",
    "LAMP question": "lamp",
    "lamp flicker": "",
    "a-1042 19.99": "lamp",
    "104": "",
    "don’t": "lamps",
    "ann@example.com": "lamps",
    "CAFE zürich grosse strasse lodz": "accents",
    "οδός": "greek",
    "東京": "tokyo near",
    "東京都": "tokyo",
    "都": "tokyo near",
    "ﾗﾝﾌﾟ iphone15": "tokyo",
    "ราคา": "thai",
    "램프": "korean",
    "किताब": "hindi",
    "कि": "",
    "الكتاب 42": "arabic",
    "rugs münchen table": "json",
    r"Sorry.\nRugs": "json",
    "notes": "path",
    "otes": "",
    "refund full": "hidden",
    "flicker OR hum": "lamps",
    "lamp OR café": "",
    '"lamp*': "lamp",
    "-lamp !desk & (costs:*) | '\\": "lamp",
    "words: NEAR(desk lamp)": "",
}


async def index_all(db):
    await db.write(lambda connection: connection.dialect.name == "sqlite" and connection.execute(text(INDEX_WAITING)))


async def found(aggregator, q, lister=list_turns, paging=None, caller=None, **filters):
    selection = TurnSelection(aggregator.organization, terms=terms_of(q), **filters)
    cursor = None
    items = []
    while True:
        paged = Paging(**(paging or {}), cursor=cursor)
        page = await lister(aggregator.context, caller or aggregator.caller(), selection, paged)
        items += page.items
        if not (cursor := page.next):
            return [one.id if lister is list_turns else one.found_turn for one in items]


@pytest.mark.parametrize("indexed", [False, True])
async def test_words_are_found_whole_in_any_case_and_script_and_are_never_syntax(aggregator, monkeypatch, indexed):
    monkeypatch.setattr(store, "NEAREST_TURNS", 1)
    others = [aggregator.turn(id=f"z{number}") for number in range(12)]
    await aggregator.on_turns([aggregator.turn(id=id_, message="A question", answer=TEXTS[id_]) for id_ in TEXTS])
    await aggregator.on_turns(others)
    if indexed:
        await index_all(aggregator.db)

    results = {q: " ".join(await found(aggregator, q, paging={"limit": 1})) for q in SEARCHES}

    assert results == SEARCHES


@pytest.mark.long
async def test_any_filter_page_and_order_give_what_reading_every_turn_would(aggregator, monkeypatch):
    monkeypatch.setattr(store, "NEAREST_TURNS", 30)
    monkeypatch.setattr(store, "SAMPLED_PERCENT", 100)
    monkeypatch.setattr(store, "MANY_IN_A_SAMPLE", 20)
    chance = random.Random(1)
    shares = {"common": 0.8, "some": 0.2, "rare": 0.03}
    events = []
    for number in range(150):
        words = [word for word, share in shares.items() if chance.random() < share] + ["old"] * (number < 45)
        fields = {"agent": chance.choice(["support", "sales"]), "thread": f"t{chance.randrange(8)}"}
        time = aggregator.clock() + timedelta(seconds=number // 2)
        events.append(aggregator.graded(outcome(chance.choice("ppf")), answer=" ".join(words), time=time, **fields))
    await aggregator.on_turns(events[:100])
    await index_all(aggregator.db)
    await aggregator.on_turns(events[100:])
    for event in events[::7]:
        await give(aggregator, "down", turn=event.data.turn.id)
    filters = [{}, {"agent": "sales"}, {"status": "failed"}, {"check": "polite"}, {"thread": "t3"}, {"rating": "down"}]

    for chosen in filters:
        selection = TurnSelection(aggregator.organization, **chosen)
        every = (await list_turns(aggregator.context, aggregator.caller(), selection, Paging(limit=500))).items
        for q in ["rare", "old some", "none", *(["old", "common"] if not chosen else [])]:
            wanted = [turn for turn in every if set(q.split()) <= set(turn.answer.split())]
            newest = {}
            for turn in wanted:
                newest.setdefault((turn.agent, turn.thread), turn.id)
            oldest_first = chance.random() < 0.5
            paging = {"limit": 5 if q != "common" else 40, "oldest_first": oldest_first}
            ids = [turn.id for turn in wanted]
            assert await found(aggregator, q, paging=paging, **chosen) == (ids[::-1] if oldest_first else ids)
            assert await found(aggregator, q, list_threads, {"limit": 5}, **chosen) == list(newest.values())


async def test_a_thread_is_found_by_an_earlier_turn_if_its_newest_has_only_the_keys(aggregator):
    texts = [("a", "both", "東京都"), ("b", "both", TEXTS["near"]), ("c", "near", TEXTS["near"])]
    await aggregator.on_turns([aggregator.turn(id=id_, thread=thread, answer=said) for id_, thread, said in texts])

    assert await found(aggregator, "東京都", list_threads) == ["a"]


async def test_only_what_the_caller_may_read_is_found(aggregator):
    kept_back = {"withheld": ["secret"], "remarks": [Remark(kind="aside", text="secret", withheld=True)]}
    events = [aggregator.turn(id="own", answer="lamp", instructions="secret", **kept_back)]
    events += [aggregator.turn(id="sales", answer="lamp", agent="sales"), aggregator.turn(answer="lamp", draft=True)]
    await aggregator.on_turns([*events, Aggregator(aggregator.db).turn(answer="lamp")])

    assert await found(aggregator, "secret") == []
    assert await found(aggregator, "lamp") == ["sales", "own"]
    assert await found(aggregator, "lamp", list_threads, caller=aggregator.caller(agents=["support"])) == ["own"]


async def test_a_corrected_turn_is_found_by_its_new_words_only(aggregator, monkeypatch):
    monkeypatch.setattr(store, "NEAREST_TURNS", 1)
    await aggregator.on_turns([*(aggregator.turn(id=f"z{number}") for number in range(12))])
    await aggregator.on_turns([aggregator.turn(id="a", answer="old lamp")])
    await index_all(aggregator.db)
    await aggregator.on_turns([aggregator.turn(id="a", answer="new lamp", revision=1)])

    results = [await found(aggregator, q, paging={"limit": 1}) for q in ("old", "new", "lamp")]
    assert results == [[], ["a"], ["a"]]


@pytest.fixture
async def embedded(tmp_path):
    async with aclosing(SqliteDatabase(tmp_path / "test.db")) as db:
        await db.write(partial(migrate, schema=schema))
        yield Aggregator(db)


@pytest.mark.parametrize(
    ("kind", "name", "most_merges"), [("thread", "gone", 9), ("user", "ann", 0), ("retention", "", 9)]
)
async def test_no_key_of_a_deleted_turn_stays_in_the_file(embedded, tmp_path, monkeypatch, kind, name, most_merges):
    monkeypatch.setattr(index, "MOST_MERGES", most_merges)
    monkeypatch.setattr(index, "_PAGES_A_STEP", 1)
    monkeypatch.setattr(store, "NEAREST_TURNS", 1)
    past = now() - timedelta(days=1)
    secrets = [f"secret{number}" for number in range(20)]
    await embedded.on_turns([embedded.turn(answer=" ".join(secrets), thread="gone", user="ann", time=past)])
    await embedded.on_turns([embedded.turn(id=f"t{n:04}", answer=f"word{n} more{n}", time=now()) for n in range(1100)])

    async def left():
        await embedded.db.scrub()
        keys = keys_of_search(embedded.organization, None, secrets).indexed
        stored = (tmp_path / "test.db").read_bytes()
        # The index leaves out what a key shares with the one before.
        return sum(f"{key:08x}"[3:].encode() in stored for key in keys)

    assert await left() == 20
    await order(embedded, kind=kind, id=name, before=past)

    # Five digits can also be part of another key.
    assert await left() <= 3
    assert await found(embedded, "secret1") == []
    assert [await found(embedded, f"word{n}", paging={"limit": 1}) for n in (7, 1050)] == [["t0007"], ["t1050"]]


@pytest.mark.long
async def test_the_index_outlives_more_erasures_than_sqlite_can_merge_it():
    with create_engine("sqlite://").begin() as connection:
        migrate(connection, schema)

        async def run(work):
            return work(connection)

        def add(id_, keys):
            required = dict.fromkeys(["organization", "origin", "agent", "key"], "") | {"content": b"", "time": now()}
            required |= dict.fromkeys(["agent_version", "thread_hash", "size", "pending", "draft"], False)
            connection.execute(turns.insert(), {**required, "id": id_, "words": index.cell_of(connection, keys)})
            connection.execute(text(INDEX_WAITING))

        add("kept", range(2000))
        for _ in range(1050):
            add("gone", [1])
            connection.execute(turns.delete().filter_by(id="gone"))
            await index.purge(SimpleNamespace(read=run, write=run))

        assert connection.scalars(select(turns.c.id).where(index.by_index(connection, [1]))).all() == ["kept"]


@pytest.mark.long
@pytest.mark.parametrize("database", DATABASES)
async def test_turns_from_before_the_index_are_found_after_an_interrupted_upgrade(request, database, tmp_path):
    request.param = database
    async with migrated_database(request, tmp_path, schema) as db:
        aggregator = Aggregator(db)
        events = [aggregator.turn(id=f"t{n:04}", answer=f"word{n}") for n in range(4500)]
        await aggregator.on_turns([aggregator.turn(id="a", answer="traced", span=SPAN, release="b1"), *events])
        await db.write(_forget_the_index)

        def first_step(connection):
            with pytest.raises(Unfinished):
                upgrade(connection, schema, INDEXING)

        await db.write(first_step)
        unindexed = select(turns.c.id).where(turns.c.words.is_(None))
        assert len(await db.read(lambda connection: connection.execute(unindexed).all())) == 3501
        await db.write(_finish)

        wanted = [0, 999, 1000, 4499]
        assert [await found(aggregator, f"word{n}") for n in wanted] == [[f"t{n:04}"] for n in wanted]
        assert [turn.id for turn in await listed(aggregator, trace_id=TRACE)] == ["a"]
        released = select(turns.c.id, turns.c.release).where(turns.c.release.is_not(None))
        assert await db.read(lambda connection: connection.execute(released).all()) == [("a", "b1")]


def _forget_the_index(connection):
    """Puts the turns back to how they were before it."""
    connection.execute(update(turns).values(trace_hash=None, release=None))
    if connection.dialect.name == "sqlite":
        dropped = ["TRIGGER aggregator_words_come", "TRIGGER aggregator_words_go"]
        for name in (*dropped, "TABLE aggregator_word_index", "TABLE aggregator_word_index_upkeep"):
            connection.exec_driver_sql(f"DROP {name}")
    else:
        connection.exec_driver_sql("SET LOCAL search_path TO aggregator")
    for column in ("words", "common_words"):
        connection.exec_driver_sql(f"ALTER TABLE {turns.name} DROP COLUMN {column}")
    connection.exec_driver_sql("UPDATE aggregator_alembic_version SET version_num = '0013'")


def _finish(connection):
    while True:
        with suppress(Unfinished):
            return upgrade(connection, schema, INDEXING)
