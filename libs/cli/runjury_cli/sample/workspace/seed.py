"""Fills an empty organization through the public API. Every result in it is one that Runjury came to itself."""

import asyncio
import time
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass
from datetime import UTC, datetime

from runjury_base.problems import Unavailable
from runjury_cli.sample.workspace import definitions as named
from runjury_cli.sample.workspace import traffic
from runjury_cli.sample.workspace.definitions import CONVERSATIONS, QUESTIONS, SMOKE, SUPPORT, Definitions
from runjury_cli.sample.workspace.services import Shop
from runjury_cli.sample.workspace.shop import Json
from runjury_client.api import Api, address
from runjury_contracts.access.callers import DEFAULT_ORGANIZATION
from runjury_kit.transport import HttpTransport, Transport

THREADS_A_DAY = 14
_EVENTS_AT_ONCE = 500
_PATIENCE_SECONDS = 180
_POLL_SECONDS = 0.15


@dataclass(frozen=True)
class Workspace:
    """The ids of what was made. The names of its agents and evaluations are in `definitions`."""

    keys: dict[str, str]
    """`runs`, `publisher` and `limited`."""
    runs: dict[tuple[str, int], str]
    """By evaluation and agent version."""
    analyses: dict[str, str]
    """Of the second version's run, by evaluation; and of the support agent's live failures, by its name."""
    turns: dict[str, str]
    """Guarded ones: `refused`, `blocked`, `masked` and `wrong_order`."""
    backtest: str
    schedule: str
    rejected_event: str
    agent_draft: int
    evaluation_draft: int


async def seed_workspace(
    server: str | Transport,
    email: str,
    password: str,
    shop: Shop,
    *,
    organization: str = DEFAULT_ORGANIZATION,
    threads_a_day: int = THREADS_A_DAY,
) -> Workspace:
    """Sign in as that admin, and return once all is there to be read. `shop` is from `serve_shop`."""
    if isinstance(server, str):
        async with aclosing(HttpTransport(server)) as transport:
            return await seed_workspace(
                transport, email, password, shop, organization=organization, threads_a_day=threads_a_day
            )
    session = await _post(Api(server), "sessions", {"email": email, "password": password, "organization": organization})
    admin = Api(server, session["token"])
    workspace = await _fill(admin, shop, threads_a_day)
    await admin.at("sessions", "current").send("DELETE")
    return workspace


async def _fill(admin: Api, shop: Shop, threads_a_day: int) -> Workspace:
    payer = await _post(admin, "keys", {"name": "Sample: runs and tries", "scopes": ["turns", "read"]})
    definitions = Definitions(shop.url, payer["id"])
    await _post(admin, "apply", definitions.suite)
    await admin.at("agents", SUPPORT).send("PUT", definitions.support(2))
    await admin.at("settings").send("PUT", {"default_judge": named.JUDGE})
    await _post(admin, "people", {"email": "sample-viewer@example.com", "role": "viewer"})
    publisher = await _post(admin, "keys", {"name": "Sample: the shop's service", "scopes": ["publish"]})
    limits = {"agents": [SUPPORT], "rate_limit": 600, "monthly_limit": {"turns": 200, "cost": 5}}
    limited = await _post(admin, "keys", {"name": "Sample: chat widget", "scopes": ["turns"], **limits})
    schedule = await _post(admin, "schedules", {"evaluation": SMOKE, "cron": "0 6 * * *"})

    # Played while nothing else is, so that its durations are the agents' own.
    events = await traffic.past_turns(shop, definitions, threads_a_day)
    runs, turns, rejected = await asyncio.gather(
        _run_evaluations(admin),
        _chat(Api(admin.transport, limited["key"])),
        _publish(admin, Api(admin.transport, publisher["key"]), shop, events),
    )
    analyses = {
        name: await _post(admin, f"runs/{runs[name, 2]}/loss-clusters", {}) for name in (CONVERSATIONS, QUESTIONS)
    }
    # Without an embedding model of its own, an analysis that is asked for would download one.
    live = {"agent": SUPPORT, "key": payer["id"], "judge_model": named.JUDGE, "embedding_model": named.EMBEDDER}
    analyses[SUPPORT] = await _post(admin, "analyses", live)
    backtest = await _post(admin, f"agents/{SUPPORT}/backtests", {"key": payer["id"], "sample_size": 20})

    # It is left unmarked, since a mark stands for a person's opinion.
    await _post(admin, f"agents/{SUPPORT}/reviews", {"check": "polite", "window": "30d"})

    agent_draft = await _post(admin, f"agents/{SUPPORT}/drafts", definitions.support(3))
    await _until(admin.at("turns"), lambda page: len(page["items"]) > 1, thread="sample-widget-wrong-order")
    right_item = {"name": "names the right item", "kind": "contains", "expected": "wool blanket"}
    saved = {"turn": turns["wrong_order"], "title": "Asks about a second parcel", "last_step_checks": [right_item]}
    evaluation_draft = await _post(admin, f"evaluations/{CONVERSATIONS}/drafts/from-thread", saved)
    return Workspace(
        keys={"runs": payer["id"], "publisher": publisher["id"], "limited": limited["id"]},
        runs=runs,
        analyses={name: await _completed(admin, "analyses", started) for name, started in analyses.items()},
        turns=turns,
        backtest=await _completed(admin, "backtests", backtest),
        schedule=schedule["id"],
        rejected_event=rejected,
        agent_draft=agent_draft["version"],
        evaluation_draft=evaluation_draft["version"],
    )


async def _run_evaluations(admin: Api) -> dict[tuple[str, int], str]:
    started = {(SMOKE, 1): await _post(admin, f"evaluations/{SMOKE}/runs", {"repeats": 3})}
    for version, release in named.RELEASES.items():
        for name in (QUESTIONS, CONVERSATIONS):
            options = {"agent": f"{SUPPORT}@{version}", "release": release}
            started[name, version] = await _post(admin, f"evaluations/{name}/runs", options)
    return {which: await _completed(admin, "runs", reply["runs"][0]) for which, reply in started.items()}


async def _chat(widget: Api) -> dict[str, str]:
    async def converse(name: str, messages: list[str]) -> str:
        history: list[Json] = []
        for message in messages:
            history.append({"role": "user", "content": message})
            extra = {"thread": f"sample-widget-{name.replace('_', '-')}", "release": named.RELEASES[2]}
            reply = await _post(
                widget, "chat/completions", {"model": f"{SUPPORT}@2", "messages": history, "runjury": extra}
            )
            history.append({"role": "assistant", "content": reply["choices"][0]["message"]["content"]})
        return str(reply["runjury"]["turn_id"])

    notable = {
        "refused": ["Hello", traffic.REFUSED],
        "blocked": ["Has order A-2009 been delivered?", traffic.BLOCKED],
        "masked": [traffic.MASKED],
        "wrong_order": traffic.MOVES_ON,
    }
    threads = notable | {str(number): messages for number, messages in enumerate(traffic.in_the_widget(), 1)}
    last_turns = await asyncio.gather(*(converse(name, messages) for name, messages in threads.items()))
    return dict(zip(notable, last_turns, strict=False))


async def _publish(admin: Api, service: Api, shop: Shop, events: list[Json]) -> str:
    """Returns the id of an event that is rejected, since its agent was never added."""
    question = "Do you sell gift cards?"
    stray = {"agent": "sample-gift-finder", "message": question, **await shop.faq([question])}
    sent = [*events, traffic.event_of("sample-stray-1", datetime.now(UTC), stray)]
    for start in range(0, len(sent), _EVENTS_AT_ONCE):
        await _post(service, "events/turns", sent[start : start + _EVENTS_AT_ONCE])
    await _until(
        admin.at("trends"), lambda now: sum(one["turns"] for one in now["agents"]) >= len(events), window="30d"
    )
    await _until(admin.at("alerts"), lambda page: page["items"])
    rejected = await _until(admin.at("events", "rejected"), lambda page: page["items"])
    return str(rejected["items"][0]["id"])


async def _post(api: Api, path: str, body: object) -> Json:
    return await api.at(*path.split("/")).json("POST", body)


async def _until(api: Api, holds: Callable[[Json], object], **query: object) -> Json:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not holds(document := await api.json("GET", **query)):
        if time.monotonic() > deadline:
            awaited = address(api.path, query)
            raise Unavailable(f"The sample workspace was still waiting for {awaited} after {_PATIENCE_SECONDS} s.")
        await asyncio.sleep(_POLL_SECONDS)
    return document


async def _completed(api: Api, collection: str, started: Json) -> str:
    """Wait for a run, an analysis or a backtest, and return its id."""
    ended = await _until(api.at(collection, started["id"]), lambda now: now["finished_at"])
    if ended["status"] != "completed":
        raise Unavailable(f"{ended['id']} of the sample workspace is {ended['status']}. {ended['reason'] or ''}")
    return str(ended["id"])
