from collections import Counter

import pytest

from runjury_kit.web.catalogue import ListedRoute, RouteTable, listed_routes

ROUTES = ["GET /v1/runs/{run}", "GET /v1/runs/latest", "DELETE /v1/runs/{run}", "GET /v1/runs/{run}/turns/{turn}"]
TABLE = RouteTable(ListedRoute(*route.split(), "sample", "", False, {}) for route in ROUTES)


def test_a_fixed_segment_wins_over_a_parameter_that_was_declared_first():
    assert TABLE.find("GET", "/v1/runs/latest").path == "/v1/runs/latest"
    assert TABLE.find("GET", "/v1/runs/7").path == TABLE.find("DELETE", "/v1/runs/latest").path == "/v1/runs/{run}"


def test_a_wrong_method_is_told_from_a_wrong_path():
    assert TABLE.find("PUT", "/v1/runs/7") is None
    assert (TABLE.methods_at("/v1/runs/7"), TABLE.methods_at("/v1/runs/7/")) == (["DELETE", "GET"], [])


@pytest.mark.parametrize(
    ("path", "nearest"), [("/v1/runs/7/nope", "/v1/runs/{run}"), ("/v1/runs/7/turns", "/v1/runs/{run}/turns/{turn}")]
)
def test_an_unknown_path_is_nearest_to_the_shortest_route_that_shares_most_of_it(path, nearest):
    assert TABLE.nearest(path).path == nearest
    assert TABLE.nearest(path.replace("runs", "walks")) is None


def test_no_call_has_two_owners():
    public = [(one.method, one.path) for one in listed_routes() if one.path.startswith("/v1/")]
    internal = [(one.method, one.path, one.service) for one in listed_routes() if not one.path.startswith("/v1/")]
    assert [call for call, count in Counter(public + internal).items() if count > 1] == []


def test_only_signing_in_takes_no_credentials():
    assert {(one.method, one.path) for one in listed_routes() if one.anonymous} == {
        ("POST", "/v1/sessions"),
        ("POST", "/v1/sessions/openid/start"),
        ("POST", "/v1/sessions/openid/finish"),
    }
