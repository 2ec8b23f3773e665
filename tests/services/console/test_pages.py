"""Every page, reached by the console's own links."""

import pytest

from deploy.local.axe import fetch_axe
from tests.services.console.crawling import ROUTES, crawl, route_of, signed_in
from tests.services.console.parsing import Parsed, text_of
from tests.support import three_models
from tests.support.api import unique
from tests.support.people import PASSWORD
from tests.support.servers import own_server

pytestmark = pytest.mark.long

RULES_OF_LOOKS = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]
SIGNING_IN = {"/sign-in", "/sign-in/openid/{organization}"}
# A page is drawn in place, as the console's script does, so that axe is loaded only once. Its folds are opened.
FIND_FAULTS = """async ([html, runOnly]) => {
  if (html) swapPage(html, { sameRows: false });
  document.querySelectorAll("details").forEach((fold, index) => { fold.open ||= index < 12 });
  const { violations } = await axe.run({ resultTypes: ["violations"], ...(runOnly && { runOnly }) });
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  const faults = serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
  return document.documentElement.scrollWidth > innerWidth ? [...faults, "wider than the window"] : faults;
}"""


def failures(replies):
    return {address: reply.status_code for address, reply in replies.items() if reply.status_code != 200}


def new_viewer(server, team):
    email = f"{unique('viewer')}@example.com"
    team.admin.call("POST", "/v1/people", {"email": email, "role": "viewer", "password": PASSWORD})
    return signed_in(server, team, email)


@pytest.fixture(scope="module")
def full(server, furnished):
    return crawl(signed_in(server, furnished))


def test_links_lead_to_every_page_and_to_nothing_else(full):
    assert failures(full) == {}
    assert {route.path for route in ROUTES} - set(map(route_of, full)) == SIGNING_IN


def test_every_page_has_the_strict_policy_and_every_form_that_changes_something_a_token(full):
    for address, reply in full.items():
        assert reply.headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';"), address
        if reply.headers["content-type"].startswith("text/html"):
            page = Parsed(reply.text)
            assert all(dict(form.fields).get("csrf") for form in page.forms if form.action), address
            ids = [own["id"] for _, own in page.tags if "id" in own]
            assert len(ids) == len(set(ids)), address


def test_a_viewer_is_offered_no_link_that_is_closed_to_them(server, furnished):
    replies = crawl(new_viewer(server, furnished), each=2)
    assert failures(replies) == {}
    assert "Add an agent" not in text_of(replies["/agents"])
    assert "Only admins see this" in text_of(replies["/settings/keys"])


@pytest.mark.parametrize("capability", ["agents", "evaluations", "threads"])
def test_a_capability_that_is_off_says_so_and_who_can_switch_it_on(server, furnished, capability):
    furnished.switch_off(capability)
    try:
        replies = crawl(signed_in(server, furnished), each=1)
        who = furnished.admin.get("/v1/me")["capabilities"][capability]["switched_on_by"]
    finally:
        furnished.switch_off()
    assert failures(replies) == {}
    page = text_of(replies[{"agents": "/agents", "evaluations": "/evaluations", "threads": "/traces"}[capability]])
    assert f"The capability “{capability}” is off" in page
    assert f"Ask {who} to switch it on" in page


def test_every_empty_list_says_why_and_offers_the_next_step(server, team):
    replies = crawl(signed_in(server, team))
    assert failures(replies) == {}
    for address, why, step in [
        ("/", "No agent is published yet", "/new/model"),
        ("/agents", "No agent yet", "/new/agent"),
        ("/evaluations", "No evaluation yet", "/new/evaluation"),
        ("/runs", "No run yet", "/evaluations"),
        ("/traces", "No real traffic yet", "/new/key"),
        ("/settings", "No model yet", "/new/model"),
    ]:
        page = Parsed(replies[address].text.partition("<main")[2])
        assert why in page.text
        assert step in page.values("a", "href")


@pytest.mark.parametrize(("scheme", "width", "rules"), [("light", 1280, None), ("dark", 375, RULES_OF_LOOKS)])
async def test_axe_finds_no_serious_fault_and_nothing_overflows(
    user, server, furnished, full, team, scheme, width, rules
):
    pages = {route_of(address): reply.text for address, reply in reversed(full.items()) if "<main" in reply.text}
    failed = f"/runs/{furnished.workspace.runs['sample-conversations', 2]}?show=failed"
    pages |= {"/sign-in": None, failed: signed_in(server, furnished).get(failed).text}
    compared = f"/runs/{three_models.play_all(team.api, 'shop')[0]['id']}"
    pages[compared] = signed_in(server, team).get(compared).text
    await user.page.add_init_script(path=own_server(fetch_axe))
    await user.page.emulate_media(color_scheme=scheme)
    await user.page.set_viewport_size({"width": width, "height": 800})
    await user.page.goto("/sign-in")
    order = sorted(pages, key=lambda route: route != "/sign-in")
    faults = {route: await user.page.evaluate(FIND_FAULTS, [pages[route], rules]) for route in order}
    assert {route: found for route, found in faults.items() if found} == {}
