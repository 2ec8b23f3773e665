"""What admins come to the console for, done in Chromium from the first page to the last."""

import re

import pytest
from openpyxl import Workbook
from playwright.async_api import expect

from runjury_cli.sample.workspace.definitions import Definitions
from tests.support.api import Api, contains, eventually, scenario, step
from tests.support.mock_server import Gate, MockServer

CARD = "4111 1111 1111 1111"


def add_agent(team, model, **fields):
    team.api.call("POST", "/v1/models", {"identifier": "main", "name": "any", "base_url": model.url})
    team.api.call("POST", "/v1/agents", {"identifier": "support", "model": "main", "prompt": "Help.", **fields})


def add_evaluation(team, *scenarios):
    spec = {"identifier": "refunds", "agents": ["support"], "run_as": team.api.key_id, "scenarios": scenarios}
    team.admin.call("POST", "/v1/evaluations", spec)


def chat(team, message):
    request = {"model": "support", "messages": [{"role": "user", "content": message}]}
    return team.api.call("POST", "/v1/chat/completions", request)


def answer_to(team, message):
    return chat(team, message)["choices"][0]["message"]["content"]


async def test_from_an_empty_workspace_to_the_reason_why_a_step_failed(user, team):
    gate = Gate()
    with MockServer(lambda received: gate.passed("Refunds take 30 days.")) as model:
        await user.sign_in(team)
        await user.follow("Add a model")
        typed = {"Identifier": "main", "Name at the provider": "any", "Base address": model.url, "API key": "sk-hush"}
        await user.fill(typed)
        await user.press("Save the model")
        await user.follow("Agents", "Add an agent")
        await user.fill({"Identifier": "support", "Prompt": "You work for {{ shop }}. Refunds take {{ days }} days."})
        await user.press("Add a variable")
        await user.fill({"Name": "shop"}, user.group("Variable 1"))
        await user.press("Add a variable")
        await user.fill({"Name": "days", "Type": "Integer", "Default": "14"}, user.group("Variable 2"))
        await user.press("Add the agent")
        await user.follow("Run an evaluation", "Add an evaluation")
        await user.field("Identifier").press_sequentially("Réfund Terms")
        await expect(user.field("Identifier")).to_have_value("refund-terms")
        await user.fill({"Run as": "test"})
        await user.press("Add the evaluation")
        await expect(user.page.get_by_role("button", name="Run")).to_be_disabled()
        await user.sees("It has no scenario or case yet.")

        await user.follow("Add a scenario")
        await expect(user.field("days")).to_have_attribute("placeholder", "14")
        await expect(user.field("days")).to_have_attribute("type", "number")
        await user.fill({"Title": "Asks for the term", "Message": "How long does a refund take?"})
        await user.press("Add a check")
        await user.fill({"Kind": "Response time"})
        await expect(user.field("Expected")).to_have_count(0)
        await user.fill({"Most milliseconds": "5", "Kind": "Contains", "Expected": "14 days"})
        await user.press("Save the scenario")
        await expect(user.field("shop")).to_have_accessible_description("This is required.")
        await user.fill({"shop": "Acme"})
        await user.press("Save the scenario")

        await user.press("Run")
        await user.sees("Score so far")
        await expect(user.page.get_by_role("button", name="Cancel")).to_be_visible()
        gate.open()
        await user.sees("Problems")
        await expect(user.page.locator("[data-refresh]")).to_have_count(0)
        await user.sees("Refunds take 30 days.")
        await user.sees("14 days", user.page.locator(".outcome.bad"))
    assert model.received[0].body["messages"][0]["content"] == "You work for Acme. Refunds take 14 days."
    assert model.received[0].headers["Authorization"] == "Bearer sk-hush"


@pytest.mark.long
async def test_from_a_spreadsheet_to_the_tool_call_that_a_new_version_gets_wrong(user, team, shop, tmp_path):
    sample = Definitions(shop.url, team.api.key_id)
    questions = next(one for one in sample.suite["evaluations"] if "test_set" in one)
    book = Workbook()
    book.active.append(["What they ask", "keywords"])
    for case in questions.pop("test_set")["cases"]:
        book.active.append([case["question"], ", ".join(case.get("keywords", []))])
    book.save(tmp_path / "questions.xlsx")
    team.admin.call("POST", "/v1/apply", sample.suite | {"evaluations": [questions]})
    team.api.call("PUT", "/v1/agents/sample-support", sample.support(2))

    await user.sign_in(team)
    await user.follow("Evaluations", "sample-questions", "Open the test set", "Import a file")
    await user.page.get_by_label("File").set_input_files(tmp_path / "questions.xlsx")
    await user.sees("This file cannot be imported as it is.")
    await user.fill({"Question": "What they ask", "Expected": "What they ask"})
    await user.fill({"Expected": "None"})
    await user.sees("Where is order A-2001?")
    await expect(user.page.get_by_role("checkbox", name="Keywords")).to_be_checked()
    await user.press(re.compile(rf"Import {book.active.max_row - 1} cases"))
    await user.follow("Edit the methods")
    await user.fill({"Match": "All"})
    await user.press("Save the methods")
    assert team.api.get("/v1/evaluations/sample-questions")["test_set"]["methods"][0]["match"] == "all"

    for version in (1, 2):
        await user.follow("Evaluations", "sample-questions", "Run with options")
        await user.fill({"Agent": f"sample-support, version {version}"})
        await user.press("Run")
        await user.sees("Compare with another run")
    await user.follow("Compare with another run")
    await user.sees("sample-support, version 1", user.page.locator(".tiles"))
    await expect(user.page.get_by_role("heading", name="Broke")).to_be_visible()

    await user.follow("sample-questions on sample-support")
    await user.press("Analyse the failures")
    await user.page.locator(".cluster:has(code) a").first.click()
    await user.follow("Open the tool call")
    await user.sees("Arguments", user.page.locator(".blamed"))


@pytest.mark.long
async def test_a_blocking_check_from_its_first_typo_to_its_pass_rate(user, team):
    with MockServer(lambda received: f"It is {CARD}." if "card" in received.message else "Hello.") as model:
        add_agent(team, model)
        for message in ("Hi", "Hello", "Good day", "Which card?"):
            chat(team, message)
        eventually(lambda: len(team.api.items("/v1/turns")) == 4)

        await user.sign_in(team)
        await user.follow("Add a live check")
        await user.press("Add a live check")
        await expect(user.field("Attempts")).to_have_count(0)
        await user.fill({"Reads": "The question", "Fallback reply": "I cannot say."})
        await user.fill({"Reads": "The answer"})
        await expect(user.field("Fallback reply")).to_have_count(0)
        await user.fill({"Name": "no-cards", "Pattern": r"(\d{4} ?", "Longest match": "19"})
        await user.press("Backtest first")
        await expect(user.field("Pattern")).to_have_accessible_description(re.compile(r"missing \)"))
        await expect(user.field("Pattern")).to_be_focused()
        await expect(user.field("Pattern")).to_have_value(r"(\d{4} ?")

        await user.fill({"Try it on a sample": f"Pay with {CARD} today", "Pattern": r"\d{4}( \d{4}){3}"})
        await expect(user.page.locator("output mark")).to_have_text(CARD)
        await user.press("Backtest first")
        await user.sees("4 turns")
        await user.press("Start the backtest")
        await user.sees("25%")

        await user.follow("Try the draft")
        await user.field("Your message").fill("Which card?")
        await user.field("Your message").press("Enter")
        await user.sees("The answer was withheld")
        await user.sees("Blocked by no-cards")
        await user.press("Publish")
        await user.sees("No check was applied in this window")

        card = user.page.get_by_role("article", name="no-cards")
        eventually(lambda: chat(team, "Which card?")["runjury"]["blocked_by"])
        await user.sees_after_reloading("1 failed", card)
        await expect(card.locator(".figure")).to_have_text("0%")
        chat(team, "Hi")
        await user.sees_after_reloading("50%", card)


@pytest.mark.long
async def test_a_failed_live_turn_becomes_a_published_scenario(user, team):
    with MockServer(lambda received: "We guarantee it." if "Friday" in received.message else "Hello.") as model:
        check = {"name": "no-promises", "kind": "not_contains", "expected": "guarantee", "mode": "observe"}
        add_agent(team, model, live_checks=[check])
        add_evaluation(team, scenario("Greets", step("Hi", contains("Hello"))))
        for message in ("Good morning", "Will it come on Friday?"):
            chat(team, message)
        eventually(lambda: sum(bool(turn["outcomes"]) for turn in team.api.items("/v1/turns")) == 2)

        await user.sign_in(team)
        await user.follow("Traces")
        await user.sees("Good morning")
        await user.fill({"Status": "Failed"})
        await expect(user.page.get_by_text("Good morning")).to_have_count(0)
        await user.follow("Will it come on Friday?", "Open turn 1")
        await user.sees("Failed: no-promises")
        await user.follow("Save as a draft scenario")
        await expect(user.field("Expected")).to_have_value("guarantee")
        await user.press("Save in the draft")
        assert len(team.api.get("/v1/evaluations/refunds")["scenarios"]) == 1

        await user.press("Measure the draft")
        await user.sees("Problems")
        await user.sees("1 of 2 steps passed")
        await user.follow("refunds, draft 2")
        await user.press("Publish")
        await user.sees("The draft is published.")
    titles = [one["title"] for one in team.api.get("/v1/evaluations/refunds")["scenarios"]]
    assert titles == ["Greets", "Will it come on Friday?"]


@pytest.mark.long
async def test_from_a_complaint_to_the_rollout_of_its_fix(user, team):
    def reply(received):
        if "lamp" not in received.message:
            return "Hello."
        knows = "bulbs" in received.body["messages"][0]["content"]
        return "It needs an LED bulb." if knows else "Our <b>Lämp</b> runs on candles."

    with MockServer(reply) as model:
        add_agent(team, model)
        add_evaluation(team, scenario("Greets", step("Hi", contains("Hello"))))
        ids = [chat(team, message)["runjury"]["turn_id"] for message in ("Good morning", "What does the lamp need?")]
        team.api.call("POST", "/v1/feedback", {"turn": ids[0], "rating": "up"})
        team.api.call("POST", "/v1/feedback", {"turn": ids[1], "rating": "down", "comment": "<i>Candles?</i>"})
        eventually(lambda: sum(bool(turn["feedback"]) for turn in team.api.items("/v1/turns")) == 2)

        await user.sign_in(team)
        await user.follow("support")
        await user.sees("50%", user.page.get_by_role("article", name="Feedback"))
        await user.follow("Read the thumbs-down")
        await user.sees("What does the lamp need?")
        await expect(user.page.get_by_text("Good morning")).to_have_count(0)

        await user.page.goto("/traces")
        await user.fill({"Search": "CANDLES lamp"})
        await user.field("Search").press("Enter")
        await expect(user.page.locator("td mark")).to_have_text(["Lämp", "candles"])
        await expect(user.page.get_by_text("Good morning")).to_have_count(0)
        await user.sees("Thumbs-down", user.page.get_by_role("row"))
        await user.follow("Our <b>Lämp</b> runs on candles.")
        await user.sees("Thumbs-down")
        await user.sees("<i>Candles?</i>")

        await user.follow("Save as a draft scenario")
        await user.press("Add a check")
        await user.fill({"Kind": "Contains", "Expected": "LED"})
        await user.press("Save in the draft")
        await user.press("Measure the draft")
        await user.sees("1 of 2 steps passed")
        await user.follow("refunds, draft 2")
        await user.press("Publish")

        await user.follow("Agents", "support")
        await user.tab("Definition")
        await user.fill({"Prompt": "Help. Our lamps take LED bulbs."})
        await user.press("Save as a draft")
        await user.tab("Evaluations")
        await user.press("Run")
        await user.sees("2 of 2 steps passed")

        await user.follow("Agents", "support", "draft 2", "Roll out")
        await user.fill({"Share of traffic, in percent": "50"})
        await user.press("Start the rollout")
        await user.sees("Version 2 is being rolled out")
        answers = set()
        eventually(lambda: answers.add(answer_to(team, "And the lamp?")) or len(answers) == 2)
        await user.press("Promote")
        await user.press("Promote", user.page.get_by_role("alertdialog"))
        await user.sees("Version 2 is live.")
        assert {answer_to(team, "And the lamp?") for _ in range(8)} == {"It needs an LED bulb."}


@pytest.mark.long
async def test_notifications_a_schedule_and_a_limited_key(user, team):
    with MockServer() as model, MockServer(lambda received: {}) as slack:
        add_agent(team, model)
        add_evaluation(team, scenario("Greets", step("Hi", contains("Hello"))))

        await user.sign_in(team)
        await user.follow("Settings", "Notifications")
        await user.fill({"Mail addresses": "on-call", "Slack webhook": f"{slack.url}/hook"})
        await user.tick("A live check fails too often", False)
        await user.press("Save and send a test")
        await expect(user.field("Mail addresses")).to_have_attribute("aria-invalid", "true")
        await user.fill({"Mail addresses": "on-call@example.com"})
        await user.press("Save and send a test")
        await user.sees("Sent", user.page.get_by_role("row", name="Slack"))
        assert len(slack.received) == 1
        stored = {"emails": ["on-call@example.com"], "has_slack_webhook": True}
        assert team.api.get("/v1/notifications") == stored | {"disabled_kinds": ["live_check_failing"]}

        await user.follow("Keys", "Make a key")
        await user.fill({"Name": "Nightly", "Requests a minute": "600", "Turns a month": "1"})
        await user.tick("support")
        await user.press("Make the key")
        secret = await user.field("The secret").input_value()
        await user.follow("Done")
        await user.sees("0 of 1")
        assert secret not in await user.page.content()
        limited = Api(team.api.url, secret)
        assert limited.get("/v1/me")["agents"] == ["support"]

        await user.follow("Evaluations", "refunds", "Schedules")
        await user.fill({"When": "By a cron expression", "Cron expression": "30 7 * * *", "Key": "Nightly"})
        await user.fill({"Time zone": "Asia/Tokyo"})
        await user.press("Add the schedule")
        await user.sees("22:30 UTC")
        await user.press("Pause")
        await user.sees("None while it is paused.")
    (schedule,) = team.api.items("/v1/schedules")
    assert (schedule["paused"], schedule["key"]) == (True, limited.get("/v1/me")["key"])


@pytest.mark.long
async def test_an_editor_guards_what_is_typed(user, team):
    with MockServer() as model:
        add_agent(team, model)
    add_evaluation(team, scenario("Counts", *(step(message) for message in "ABCD")))
    await user.sign_in(team)
    await user.follow("Evaluations", "refunds", "Counts")
    await user.fill({"Title": "Typed"})
    await user.press("Change the theme")
    await expect(user.page.locator("html")).to_have_attribute("data-theme", "light")
    await user.page.get_by_role("button", name="Remove: Step 1").dblclick(delay=150)
    await user.settled()
    await expect(user.field("Message")).to_have_count(3)
    await user.page.get_by_role("button", name="Remove: Step 1").press("Enter")
    await expect(user.page.get_by_role("button", name="Add a step")).to_be_focused()

    user.page.once("dialog", lambda dialog: dialog.dismiss())
    await user.page.get_by_role("link", name="Cancel").click(no_wait_after=True)
    await expect(user.field("Title")).to_have_value("Typed")
    await user.press("Save the scenario")
    await user.sees("The scenario is saved.")
    assert "beforeunload" in user.complaints.pop()
