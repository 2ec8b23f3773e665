"""Every form that the console's links lead to is saved after a second admin's change to its other fields."""

import json

import pytest

from runjury_console.app import page_routers
from tests.services.console.crawling import crawl, route_of, signed_in
from tests.services.console.parsing import Parsed, form_on, text_of
from tests.services.console.test_editors import AGENT, client, model  # noqa: F401
from tests.support.people import PASSWORD, new_organization

NOT_EDITORS = {
    "/agents/{agent}/analyses": "starts an analysis",
    "/agents/{agent}/backtest": "starts a backtest",
    "/agents/{agent}/rollout": "starts a rollout, or sets its one share",
    "/agents/{agent}/try": "takes a turn",
    "/evaluations/{evaluation}/run": "starts a run",
    "/evaluations/{evaluation}/schedules": "adds a schedule",
    "/evaluations/{evaluation}/test-set/import": "imports a file",
    "/evaluations/{evaluation}/test-set/tools": "sets one field in every case",
    "/runs/{run}/regrade": "starts a run",
    "/settings/capabilities": "has one field, whose boxes are merged in a test below",
    "/settings/models/{model}/delete": "deletes a model",
    "/settings/people": "adds a person",
    "/traces/turns/{turn}/save": "adds a scenario",
}
"""Besides those under `new`, the pages whose forms show nothing that is stored. Any other must keep both changes."""
NOTHING_TO_MERGE = {
    ("/account", "password"),
    ("/account", "token"),
    ("/settings", "form"),
    ("/settings/people/{person}", "password"),
    ("/settings/people/{person}", "role"),
    ("/settings/retention", "erasing"),
}
"""On the other pages, the forms that have one stored field or none."""
FORM_PAGES = {route.path for router in page_routers() for route in router.routes if route.methods == {"GET", "POST"}}
EDITORS = sorted(path for path in FORM_PAGES - NOT_EDITORS.keys() if "/new/" not in path)


def furnish(client, team):  # noqa: F811
    team.api.call("PUT", "/v1/agents/support", AGENT)
    team.api.call("POST", "/v1/schedules", {"evaluation": "refunds", "cron": "5 4 3 2 *"})
    team.admin.call("PUT", "/v1/identity-provider", {"issuer": "https://127.0.0.1:9", "client_id": "first"})
    team.admin.call("POST", "/v1/people", {"email": "second@example.com", "role": "admin", "password": PASSWORD})
    team.admin.call("POST", "/v1/people", {"email": "third@example.com", "role": "viewer", "password": PASSWORD})


class Editor:
    """One form on one page, as one admin sees it now."""

    def __init__(self, client, address, name):  # noqa: F811
        page = Parsed(client.get(address).text, client)
        self.form = next(form for form in page.forms if dict(form.fields).get("form") == name)
        self.controls = self.form.controls

    def shown(self, name):
        return [value for own, value in self.form.fields if own == name]

    def other_values(self, name):
        """What could be sent for that field in place of what it shows."""
        control, now = self.controls[name], self.shown(name)
        codec = json.loads(name.replace("'", '"'))[0]
        if codec in ("secret", "headers", "null") or {"data-identifier", "data-redraw", "readonly"} & control.keys():
            return []
        if codec == "flag":
            return [["false"] if "true" in now else ["false", "true"]]
        if codec == "choices":
            last = control["options"][-1]
            return [[one for one in now if one != last] if last in now else [*now, last]]
        if "options" in control:
            return [[one] for one in control["options"] if one and [one] != now][:1]
        if codec in ("number", "percent"):
            return [[f"{float(now[0] or 0) + 1:g}"]]
        text = now[0].strip()
        if codec == "lines":
            return [[f"{text}\n{start}{len(text)}.example.com".strip()] for start in ("a@", "")]
        # Plain text, a cron expression, a time zone.
        return [[f"{text}x"], [f"1{text}"], ["Asia/Tokyo"]]

    def save(self, name, values):
        intent = "publish" if "/agents/" in self.form.action else "save"
        return self.form.send(**{name: values}, intent=intent)


def changed(client, address, form, name):  # noqa: F811
    """Saves another value in one field, and returns it. None if the field takes none of those tried."""
    editor = Editor(client, address, form)
    for values in editor.other_values(name) if name in editor.controls else ():
        if editor.save(name, values).status_code == 303 and Editor(client, address, form).shown(name) == values:
            return values
    return None


def lost_changes(first, second, address, form):
    """The second admin changes all fields but one, which the first then saves. None if no two can be changed."""
    untouched = Editor(first, address, form)
    names = list(untouched.controls)
    mine = next((name for name in names if changed(first, address, form, name)), None)
    stale = Editor(first, address, form)
    others = [name for name in names if name != mine]
    # A long form repeats its sorts of field, so a dozen from all over it stand for the rest.
    theirs = [name for name in others[:: len(others) // 12 + 1] if changed(second, address, form, name)]
    if not (mine and theirs):
        return None
    # A number goes up once more, since a shorter retention would be asked about.
    value = stale.other_values(mine)[0] if mine.startswith("['number'") else untouched.shown(mine)
    before = Editor(second, address, form)
    expected = {name: before.shown(name) for name in others} | {mine: value}

    reply = stale.save(mine, expected[mine])

    assert reply.status_code == 303, (address, text_of(reply))
    after = Editor(first, address, form)
    return {name: (values, after.shown(name)) for name, values in expected.items() if after.shown(name) != values}


def test_the_pages_that_are_excused_exist():
    assert NOT_EDITORS.keys() <= FORM_PAGES


def test_two_admins_each_take_a_capability_from_a_child(client, team):  # noqa: F811
    new_organization(team.api, team)
    first, second = (form_on(client, "/settings/capabilities") for _ in range(2))

    first.send({"capabilities": ["agents", "evaluations"]})
    second.send({"capabilities": ["agents", "threads"]})

    assert [child["capabilities"] for child in team.admin.items("/v1/organizations")] == [["agents"]]


@pytest.mark.long
def test_every_form_keeps_a_second_admins_changes_to_its_other_fields(client, server, team):  # noqa: F811
    furnish(client, team)
    second = signed_in(server, team, "second@example.com")
    pages = {}
    for address, reply in crawl(client, each=2).items():
        if "?" not in address.partition("?version=")[0]:
            pages.setdefault(route_of(address), (address.partition("?")[0], reply))
    assert set(EDITORS) - pages.keys() == set()

    results = {}
    for route in EDITORS:
        address, reply = pages[route]
        for name in (own["form"] for form in Parsed(reply.text).forms if "kept" in (own := dict(form.fields))):
            results[route, name] = lost_changes(client, second, address, name)

    assert {route for route, _ in results} == set(EDITORS)
    assert {form: lost for form, lost in results.items() if lost} == {}
    assert {form for form, lost in results.items() if lost is None} == NOTHING_TO_MERGE
