"""From signing in to a failed step's reason and a deletion, with no key but those of a keyboard."""

import pytest
from playwright.async_api import expect

from tests.support.mock_server import MockServer
from tests.support.people import ADMIN, PASSWORD

MOST_TABS = 80
HAS_FOCUS = "(all) => all.includes(document.activeElement)"
SHOWS_FOCUS = """() => {
  const { outlineStyle, outlineWidth, boxShadow } = getComputedStyle(document.activeElement);
  return (outlineStyle !== "none" && outlineWidth !== "0px") || boxShadow !== "none";
}"""


class Keyboard:
    """Reaches each control with Tab, so one that Tab skips or that hides the focus fails the test."""

    def __init__(self, user):
        self._user = user
        self._page = user.page

    async def reach(self, controls):
        await expect(controls.first).to_be_visible()
        for _ in range(MOST_TABS):
            if await controls.evaluate_all(HAS_FOCUS):
                assert await self._page.evaluate(SHOWS_FOCUS), controls
                return
            await self._page.keyboard.press("Tab")
        pytest.fail(f"Tab does not reach {controls}")

    async def type(self, entries):
        for label, text in entries.items():
            await self.reach(self._user.field(label))
            await self._page.keyboard.press("ControlOrMeta+A")
            await self._page.keyboard.type(text)

    async def enter(self, role, name, within=None):
        await self.reach((within or self._page).get_by_role(role, name=name, exact=role == "link"))
        await self._page.keyboard.press("Enter")
        await self._user.settled()

    async def follow(self, *names):
        for name in names:
            async with self._page.expect_navigation():
                await self.enter("link", name)


@pytest.mark.long
async def test_a_first_evaluation_is_made_run_read_and_deleted_by_keyboard_alone(user, team):
    keys = Keyboard(user)
    with MockServer(lambda received: "Refunds take 30 days.") as model:
        await user.page.goto("/")
        await keys.type({"Mail address": ADMIN, "Password": PASSWORD, "Organization": team.identifier})
        await keys.enter("button", "Sign in")
        await keys.follow("Add a model")
        await keys.type({"Identifier": "main", "Name at the provider": "any", "Base address": "nowhere"})
        await keys.enter("button", "Save the model")
        await expect(user.field("Base address")).to_be_focused()
        await keys.type({"Base address": model.url})
        async with user.page.expect_navigation():
            await user.page.keyboard.press("Enter")

        await keys.follow("Agents", "Add an agent")
        await keys.type({"Identifier": "support", "Prompt": "Help."})
        await keys.enter("button", "Add the agent")
        await keys.follow("Run an evaluation", "Add an evaluation")
        await keys.type({"Identifier": "refunds"})
        await keys.reach(user.page.locator("select[id$=run_as]"))
        await user.page.keyboard.press("End")
        await keys.enter("button", "Add the evaluation")
        await keys.follow("Add a scenario")
        await keys.type({"Title": "Asks for the term", "Message": "How long?"})
        await keys.enter("button", "Add a check")
        await expect(user.field("Kind")).to_be_focused()
        await keys.type({"Expected": "14 days"})
        await keys.enter("button", "Save the scenario")
        await user.sees("The scenario is saved.")
        await keys.enter("button", "Run")
        await user.sees("14 days", user.page.locator(".outcome.bad"))

    await expect(user.page.locator("[data-refresh]")).to_have_count(0)
    await keys.enter("button", "Delete")
    await expect(user.page.get_by_role("button", name="Keep it")).to_be_focused()
    await keys.enter("button", "Delete", user.page.get_by_role("alertdialog"))
    await user.sees("is deleted")
    assert team.api.items("/v1/runs") == []
