"""Functions that a suite names."""

import json
import sys
from importlib.machinery import PathFinder

import pytest

import runjury
from runjury.reports.plain import why_not_passed
from tests.libs.sdk.functions.suites import play, python, steps_in, suite_of
from tests.support.api import contains, step

ECHO = "def answer(message): return message"


def test_an_agent_gets_the_arguments_that_it_names_and_cannot_change_its_history(client, project):
    source = """
        import json
        async def answer(messages, /, *, thread, user, values, other=7):
            seen = json.dumps([[one["content"][:5] for one in messages], bool(thread), user, values, other])
            messages[0]["content"] = "spoiled"
            return seen
    """
    suite = suite_of(step("One"), step("Two"), step("Three"), values={"plan": "gold"})

    last = steps_in(play(client, project(suite, my_agent=source), on_behalf_of="ada"))[-1]

    assert json.loads(last.answer) == [["One", '[["On', "Two", '[["On', "Three"], True, "ada", {"plan": "gold"}, 7]


def test_tool_calls_and_context_are_checked_and_unknown_where_they_are_not_returned(client, project):
    source = """
        def answer(message):
            calls = [{"id": "same", "name": "find_order", "arguments": {"order": 7}}]
            replies = {"calls": {"answer": "Sent.", "tool_calls": calls, "context": ["A policy."]}}
            return replies.get(message) or {"none": {"answer": "No.", "tool_calls": []}, "text": "Hi."}[message]

        def has_policy(turn):
            return turn.context == ["A policy."] and turn.tool_calls[0].arguments == {"order": 7}
    """
    used = {"kind": "tool_use", "tools": ["find_order"]}
    steps = [
        step("calls", used, python("my_agent:has_policy")),
        *(step(one, used) for one in ("calls", "none", "text")),
    ]

    report = play(client, project(suite_of(*steps), my_agent=source))

    statuses = [[outcome.status for outcome in one.outcomes] for one in steps_in(report)]
    assert statuses == [["passed", "passed"], ["passed"], ["failed"], ["undecided"]]
    assert steps_in(report)[0].outcomes[1].name == "has_policy"


def test_a_scenarios_own_check_reads_all_of_the_conversation(client, project):
    checks = "def both(answer, expected): return answer == expected"
    suite = suite_of(step("One"), step("Two"), checks=[python("my_checks:both", expected="One\n\nTwo")])

    [played] = play(client, project(suite, my_agent=ECHO, my_checks=checks)).scenarios

    assert [outcome.status for outcome in played.outcomes] == ["passed"]


def test_an_exception_errs_the_step_and_every_report_shows_where_without_a_key(client, project, monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", "sk-0123456789")
    source = """
        import json, os
        def look_up():
            json.loads("{")
        def answer(message):
            try:
                look_up()
            except ValueError as error:
                raise RuntimeError("refused " + os.environ["SHOP_API_KEY"] + "\\x1b[2J") from error
    """
    report = play(client, project(suite_of(step("One"), step("Two")), my_agent=source))

    assert [one.skipped for one in steps_in(report)] == [False, True]
    assert (report.verdict, report.outages) == ("problems", 0)
    for text in (why_not_passed(report), runjury.to_markdown([report]), runjury.to_junit([report])):
        assert "The function raised RuntimeError: refused [redacted]" in text
        assert len([line for line in text.splitlines() if "my_agent.py" in line]) == 3
        assert "in look_up" in text
        assert not any(part in text for part in ("sk-0123456789", "\x1b", "runjury/functions", "json/__init__"))


@pytest.mark.parametrize(
    ("function", "source", "cause"),
    [
        ("absent.agent:answer", ECHO, "there is no module absent in"),
        ("my_agent:anser", ECHO, "my_agent has no 'anser'.*answer"),
        ("my_agent:answer", "answer = 5", "is of the type int, which cannot be called"),
        ("my_agent:answer", "def answer(mesage): ...", "needs 'mesage', and the arguments of an agent are message"),
        ("my_agent:answer", "def answer(prompt=None): ...", "would be given nothing: it takes 'prompt', and the"),
        ("my_agent:answer", "def answer(*words): ...", "would be given nothing: it takes 'words'"),
        ("my_agent:answer", "import absent_package", r"(?s)importing my_agent raised ModuleNotFoundError.*line 1"),
        ("my_agent:answer", "raise SystemExit(0)", "importing my_agent raised SystemExit"),
        ("my_agent:answer", "def answer(:", r"(?s)raised SyntaxError.*my_agent\.py.*line 1"),
        ("my_agent.answer", ECHO, "must be a module and a function in it"),
    ],
)
def test_a_function_that_cannot_be_used_is_a_mistake_at_its_line(client, project, function, source, cause):
    file = project(suite_of(step("Hi"), function=function), my_agent=source)

    with pytest.raises(runjury.SuiteError, match=cause) as raised:
        client.start_private_runs(file)

    assert str(raised.value).startswith(f"{file}:5:4: agents[0].function: ")


def test_a_module_with_the_name_of_one_in_use_is_refused(client, project):
    with pytest.raises(runjury.SuiteError, match="has the name of a module that is in use"):
        client.start_private_runs(project(suite_of(step("Hi"), function="json:dumps"), json="def dumps(): ..."))


def test_two_folders_with_modules_of_the_same_names_each_get_their_own(client, project):
    source = "from my_words import WORD\ndef answer(): return WORD"
    suite = suite_of(step("Hi"))
    files = [project(suite, word, my_agent=source, my_words=f"WORD = {word!r}") for word in ("old", "new")]

    runs = [client.start_private_runs(file).runs[0] for file in (*files, files[0])]

    assert [steps_in(client.report(run.id))[0].answer for run in client.wait(runs)] == ["old", "new", "old"]
    with pytest.raises(runjury.SuiteError, match="there is no module my_agent"):
        client.start_private_runs(project(suite, "empty"))


def test_a_package_without_init_is_each_folders_own_and_is_imported_once(client, project):
    files = [project(suite_of(step("Hi"), function="my_shop.agent:answer"), word) for word in ("old", "new")]
    for file in files:
        (file.parent / "my_shop").mkdir()
        source = f"said = []\ndef answer(): said.append({file.parent.name!r}); return ' '.join(said)"
        (file.parent / "my_shop" / "agent.py").write_text(source)

    answers = [steps_in(play(client, file))[0].answer for file in files * 2]

    assert answers == ["old", "new", "old old", "new new"]


def test_a_module_beside_one_suite_serves_another_if_it_is_installed_as_editable(client, project, monkeypatch):
    beside = project(suite_of(step("Hi")), my_agent=ECHO)
    elsewhere = project(suite_of(step("Hi")), "evals")

    class Finder:
        __module__ = "__editable___shop_finder"

        @staticmethod
        def find_spec(name, path, target=None):
            return PathFinder.find_spec(name, [str(beside.parent)]) if name == "my_agent" else None

    monkeypatch.setattr(sys, "meta_path", [*sys.meta_path, Finder])

    assert [steps_in(play(client, file))[0].answer for file in (beside, elsewhere)] == ["Hi", "Hi"]


def test_with_a_concurrency_of_one_no_two_calls_overlap_across_evaluations_and_checks(client, project):
    source = """
        import asyncio
        running = []
        async def alone():
            running.append(1)
            await asyncio.sleep(0.03)
            return running.pop() and not running
        async def answer(): return str(await alone())
    """
    suite = suite_of(*[step("Hi", contains("True"), python("my_agent:alone"))] * 2)
    suite["evaluations"] = [{**suite["evaluations"][0], "identifier": name} for name in ("one", "two", "three")]

    runs = client.start_private_runs(project(suite, my_agent=source), concurrency=1).runs

    assert [run.verdict for run in client.wait(runs)] == ["ok"] * 3


def test_live_checks_mask_and_block_what_a_function_says(client, project):
    live = [
        {"name": "pii", "kind": "no_sensitive_data", "mode": "mask"},
        {"name": "secret", "kind": "not_contains", "expected": "sesame", "mode": "block"},
    ]
    suite = suite_of(step("NL91 ABNA 0417 1643 00"), step("Sesame"), live_checks=live)

    masked, blocked = steps_in(play(client, project(suite, my_agent=ECHO)))

    assert (masked.answer, blocked.blocked_by) == ("[IBAN]", ["secret"])


def test_a_run_is_graded_again_by_its_own_functions_or_by_those_of_a_file(client, project):
    checks = "def yes(): return True\ndef no(): return False"
    file = project(suite_of(step("Hi", python("my_checks:yes"))), my_agent=ECHO, my_checks=checks)
    report = play(client, file)

    alike = client.regrade(report.id).runs
    changed = client.regrade(report.id, suite=project(suite_of(step("Hi", python("my_checks:no"))))).runs

    assert [run.verdict for run in client.wait([*alike, *changed])] == ["ok", "problems"]


def test_a_function_is_not_published_and_is_no_live_check(client, project):
    with pytest.raises(runjury.SuiteError, match=r"agents\[0\]\.function: .* none can be published"):
        client.apply(project(suite_of(step("Hi")), my_agent=ECHO))
    live = python("my_agent:answer", name="mine", mode="observe")
    with pytest.raises(runjury.SuiteError, match=r"live_checks\[0\]\.kind: python is for evaluations"):
        client.start_private_runs(project(suite_of(step("Hi"), live_checks=[live])))


@pytest.mark.parametrize(
    ("only", "cause"),
    [
        ({}, "names no conversation"),
        ({"talks": {"support": [1]}}, "from 0 to 0"),
        ({"talks": {"support": []}}, "at least one"),
        ({"talks": {"support": [0], "other": [0]}}, r"only\.talks\.other: is no run"),
    ],
)
def test_a_selection_of_what_is_not_there_is_refused(client, project, only, cause):
    with pytest.raises(runjury.Refused, match=cause):
        client.start_private_runs(project(suite_of(step("Hi")), my_agent=ECHO), only=only)
