"""The addresses that are timed: those where the workspace is largest, and whatever else links lead to."""

from datetime import UTC, datetime, timedelta
from itertools import product

from runjury_cli.sample.workspace.definitions import CONVERSATIONS, FAQ, SMOKE
from runjury_console.web.links import url
from tests.benchmarks.comparing import require
from tests.benchmarks.console.filling import AGENT, EVALUATION, LONG_THREAD, REGULAR, SPAN
from tests.services.console.crawling import ROUTES, crawl, route_of

DOWNLOADS = "Downloads"
_STATUSES = ("failed", "undecided", "passed", "blocked", "refused", "erred")


def addresses(client, api, filled):
    """The group of each, by address. Raises InvalidRunError unless every GET route has one."""
    chosen = {
        "Overview and agent": _of_agent(filled),
        "Evaluation and test set": _of_evaluation(filled),
        "Run": _of_run(api, filled),
        "Comparison": [url("runs", filled.run, "compare"), url("runs", filled.baseline, "compare")],
        "Failure clusters": _of_analyses(api, filled),
        "Traces": _of_traces(api),
        "Thread and turn": _of_threads(api),
        DOWNLOADS: _of_downloads(filled),
        # The second is what an identity provider would return to. With no sign-in begun, it shows a refusal.
        "All others": [
            "/sign-in",
            "/sign-in/openid/default",
            "/settings/usage?window=30d",
            "/settings/audit?period=30d",
            *_of_review(api),
        ],
    }
    groups = {address: group for group, listed in chosen.items() for address in listed}
    # The crawler follows one link of a kind, which could be to an evaluation without scenarios or schedules.
    for address in crawl(client, ("/", url("evaluations", CONVERSATIONS), url("evaluations", SMOKE, "schedules")), 1):
        groups.setdefault(address, DOWNLOADS if route_of(address).endswith("/export") else "All others")
    require("Routes that are not timed", {route.path for route in ROUTES} - set(map(route_of, groups)), set())
    return groups


def _below(prefix, **names):
    """Every route below the prefix that needs no other names, and is a page."""
    paths = (route.path for route in ROUTES if route.path.startswith(prefix) and not route.path.endswith("/export"))
    return [path.format(**names) for path in paths if path.count("{") == len(names)]


def _of_agent(filled):
    windows = [url(*path, window=window) for path in ((), ("agents", AGENT)) for window in ("7d", "30d")]
    return ["/", *windows, *_below("/agents/{agent}", agent=AGENT), url("backtests", filled.backtest)]


def _of_evaluation(filled):
    test_set = ("evaluations", EVALUATION, "test-set")
    late = url(*test_set, cursor=max(0, filled.cases - 50)), url(*test_set, "cases", filled.cases - 1)
    return [*_below("/evaluations/{evaluation}", evaluation=EVALUATION), *late]


def _of_run(api, filled):
    [last] = api.get("/v1/turns", run=filled.run, limit=1)["items"]
    plays = sum(api.get(f"/v1/runs/{filled.run}/summary")["plays"].values())
    queries = [
        *({"show": show, "cursor": at} for show in (None, "failed", "warned") for at in (None, plays * 99 // 100)),
        {"position": plays - 1},
        {"turn": last["id"]},
    ]
    return [
        *(url("runs", filled.run, **query) for query in queries),
        url("runs", filled.baseline),
        url("runs", filled.side_by_side),
    ]


def _of_analyses(api, filled):
    for analysis in (filled.run_analysis, filled.live_analysis):
        largest, *_, smallest = api.items(f"/v1/analyses/{analysis}/clusters")
        path = ("analyses", analysis, "clusters", largest["id"])
        yield url("analyses", analysis)
        yield from (url(*path), url(*path, cursor=_last_cursor(api, url("v1", *path, "members"))))
        yield url("analyses", analysis, "clusters", smallest["id"])


def _of_review(api):
    """The crawler may come to the list of an agent that has none."""
    [review] = api.get("/v1/reviews", limit=1)["items"]
    return url("reviews", review["id"]), url("reviews", review["id"], "turns", review["next"] or 0)


def _of_traces(api):
    """Each filter alone and with each status. Several match little or nothing, so that all must be searched."""
    second_day = datetime.now(UTC) - SPAN + timedelta(days=1)
    narrowed = [
        {},
        *({"agent": agent} for agent in (AGENT, FAQ)),
        *({"check": check} for check in ("no-guarantees", "answers-quickly", "polite", "no-such-check")),
        *({"origin": origin} for origin in ("try", "run", "all")),
        *({"thread": thread} for thread in (LONG_THREAD, "no-such-thread")),
        *({"user": user} for user in (REGULAR, REGULAR.upper(), "no-such-user")),
        {"period": "30d"},
        {"period": "30d", "agent": AGENT, "check": "no-account-number"},
    ]
    yield from (url("traces", **query, status=status) for query, status in product(narrowed, (None, *_STATUSES)))
    yield from (url("traces", period=period) for period in ("24h", "7d"))
    yield url("traces", period="days", since=second_day.date(), until=second_day.date())
    yield url("traces", cursor=api.get("/v1/threads", until=second_day.isoformat(), limit=1)["next"])


def _of_threads(api):
    late = _last_cursor(api, "/v1/turns", thread=LONG_THREAD, order="oldest")
    [last] = api.get("/v1/turns", thread=LONG_THREAD, limit=1)["items"]
    yield from (url("traces", "thread", name=LONG_THREAD, agent=AGENT, cursor=cursor) for cursor in (None, late))
    yield url("traces", "thread", "save", name=LONG_THREAD, agent=AGENT)
    yield from _below("/traces/turns/{turn}", turn=last["id"])


def _of_downloads(filled):
    paths = ("runs", filled.run), ("evaluations", EVALUATION, "test-set")
    return [url(*path, "export", format=form) for path in paths for form in ("csv", "xlsx")]


def _last_cursor(api, path, **query):
    """None for a list of one page."""
    at = {}
    while following := api.get(path, limit=100, **query, **at)["next"]:
        at = {"cursor": following}
    return at.get("cursor")
