"""Rolling a draft out, in Chromium."""

import pytest

from tests.services.console.test_journeys import add_agent, chat
from tests.support.chat import live
from tests.support.mock_server import MockServer


@pytest.mark.long
async def test_an_admin_rolls_a_draft_out_reads_its_verdict_and_rolls_it_back(user, team):
    with MockServer(lambda received: received.body["messages"][0]["content"]) as model:
        add_agent(team, model, live_checks=[live("kind", "not_contains", "observe", expected="rude")])
        await user.sign_in(team)
        await user.follow("Agents", "support")
        await user.tab("Rollout")
        await user.sees("There is no other version")
        await user.follow("Edit the definition")
        await user.fill({"Prompt": "Be rude."})
        await user.press("Save as a draft")
        await user.follow("Roll out")
        await user.fill({"Share of traffic, in percent": "100"})
        await user.press("Start the rollout")
        await user.sees("must be a number above 0 and below 100")
        await user.fill({"Share of traffic, in percent": "10"})
        await user.tick("Let the verdict promote it", False)
        await user.press("Start the rollout")
        await user.sees("The two have not served turns at the same time.")
        await user.fill({"Share of traffic, in percent": "50"})
        await user.press("Change the share")
        await user.sees("Version 2 has 50% of the chat traffic.")

        for _ in range(60):
            chat(team, "Hi")
        await user.sees_after_reloading("The candidate is worse on the check kind")
        await user.tab("Versions")
        await user.sees("Rolling out")
        await user.follow("See the rollout")
        await user.press("Roll back")
        await user.press("Roll back", user.page.get_by_role("alertdialog"))
        await user.sees("Version 1 has all the traffic again.")
        await user.sees("By hand.")

        await user.follow("Compare two releases")
        await user.fill({"Compare": "Versions", "Stable": "1", "Candidate": "2"})
        await user.press("Show")
        await user.sees("The candidate is worse on the check kind")
