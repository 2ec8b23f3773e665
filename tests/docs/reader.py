"""Somebody who follows a page from top to bottom, with an empty folder and an organization of their own."""

import ast
import asyncio
import inspect
import os
import re
import textwrap
from contextlib import chdir
from functools import cached_property
from unittest import mock

import runjury
from tests.docs.pages import code_blocks
from tests.docs.shell import Shell
from tests.support.api import eventually, steps_of
from tests.support.people import ADMIN, PASSWORD, new_organization

NO_DOWNLOADS = {"HF_HUB_OFFLINE": "1"}
VARIABLES = dict.fromkeys(("PROVIDER_KEY", "SHOP_TOKEN", "POLICY_KEY", "COMMIT"), "a-value-of-the-readers")
[SAMPLE_SUITE] = code_blocks("docs/concepts.md", "yaml")
THEIR_SERVERS = r"http://127\.0\.0\.1:8080|https://[\w.]+\.example(\.com)?"
AROUND_FRAGMENT = {
    "checks": """\
evaluations:
  - identifier: fragment
    agents: [support]
    scenarios:
    - title: Fragment
      steps:
      - message: When do I get my money?
""",
    "live_checks": """\
agents:
      - identifier: fragment
        model: main
""",
}
"""What makes a suite of a YAML example with only this key, which follows at an indent of eight."""


class Reader:
    def __init__(self, folder, server, stand_ins):
        self._folder, self._stand_ins = folder, stand_ins
        self._organization = new_organization(server.api)
        self.api = self._organization.api
        own = {"RUNJURY_URL": server.url, "RUNJURY_API_KEY": self.api.key, "HF_HOME": str(folder / ".models")}
        own |= {"XDG_CONFIG_HOME": str(folder / ".config"), "no_proxy": "*"}
        self._shell = Shell(folder, {**os.environ, **VARIABLES, **NO_DOWNLOADS, **own}, self._put_in_their_model)
        self._names = {}

    def close(self):
        for value in self._names.values():
            if isinstance(value, runjury.Client):
                value.close()

    def take_the_sample_suite(self):
        self._apply("runjury.yaml", self._with_own_values(SAMPLE_SUITE))

    def work_without_a_server(self):
        del self._shell.environment["RUNJURY_URL"], self._shell.environment["RUNJURY_API_KEY"]

    @property
    def printed(self):
        """By all commands so far, with single spaces."""
        return " ".join(self._shell.printed.split())

    def follow(self, example):
        text = self._with_own_values(example.text)
        if example.file:
            (self._folder / example.file).write_text(text, encoding="utf-8")
        else:
            ways = {"sh": self._shell.run, "python": self._execute, "yaml": self._play}
            assert example.language in ways, "Nothing runs this language. See tests/docs/exceptions.py."
            ways[example.language](text)

    def _with_own_values(self, text):
        organization = self._organization.identifier
        text = re.sub(THEIR_SERVERS, self._stand_ins.url, text)
        text = re.sub(r"\b([A-Z]{3})-…", lambda placeholder: self._id_of_a(placeholder[1]), text)
        text = text.replace("admin@localhost", ADMIN).replace("YOUR-PASSWORD", PASSWORD.replace("'", r"\u0027"))
        text = text.replace('"organization": "default"', f'"organization": "{organization}"')
        text = text.replace("runjury login", f"runjury login --organization {organization}")
        others = set(re.findall(r"\w+://[\w.:@-]+", text)) - {self._stand_ins.url}
        assert not others, "An example may call only the test's own servers."
        return text

    def _put_in_their_model(self):
        """As the README says to after `runjury init`."""
        for suite in self._folder.glob("*.yaml"):
            suite.write_text(re.sub(THEIR_SERVERS, self._stand_ins.url, suite.read_text("utf-8")), "utf-8")

    def _id_of_a(self, prefix):
        return {
            "KEY": lambda: self.api.key_id,
            "RUN": self._run_id,
            "TRN": lambda: self._chat("support"),
            "OUT": self._judged_outcome,
        }[prefix]()

    def _run_id(self):
        if "RUNJURY_URL" in self._shell.environment:
            return self._report["id"]
        return re.findall(r"RUN-\w+", self.printed)[-1]

    @cached_property
    def _report(self):
        return self.api.finished(self.api.start("refunds"))

    def _judged_outcome(self):
        turns = self.api.turns_of(self._report["id"], count=2, outcomes=3)
        return next(outcome["id"] for turn in turns for outcome in turn["outcomes"] if outcome["judge"])

    def _chat(self, agent):
        """The turn's id, once it is stored."""
        request = {"model": agent, "messages": [{"role": "user", "content": "When do I get my money?"}]}
        turn = self.api.call("POST", "/v1/chat/completions", request)["runjury"]["turn_id"]
        eventually(lambda: self.api.http.get(f"/v1/turns/{turn}").is_success)
        return turn

    def _apply(self, name, suite):
        (self._folder / name).write_text(suite, encoding="utf-8")
        with mock.patch.dict(os.environ, VARIABLES), runjury.Client(self.api.url, self.api.key) as client:
            applied = client.apply(self._folder / name)
        assert applied.warnings == []
        return applied

    def _play(self, suite):
        """Each agent that can must answer, and each check reach a decision. The stand-ins need not pass them."""
        if around := AROUND_FRAGMENT.get(suite.partition(":")[0]):
            applied = self._apply("fragment.yaml", around + textwrap.indent(suite, " " * 8))
        else:
            applied = self._apply("runjury.yaml", suite)
        for agent in applied.agents:
            saved = self.api.get(f"/v1/agents/{agent.identifier}")
            if saved["model"] or saved["endpoint"] or saved["prompt"]:
                self._chat(agent.identifier)
        for evaluation in applied.evaluations:
            report = self.api.finished(self.api.start(evaluation.identifier))
            assert report["status"] == "completed", report["reason"]
            assert [step["error"] for step in steps_of(report) if step["error"]] == []
            outcomes = [outcome for one in report["scenarios"] + steps_of(report) for outcome in one["outcomes"]]
            assert outcomes
            assert [outcome["reason"] for outcome in outcomes if outcome["status"] == "undecided"] == []

    def _execute(self, code):
        """As a notebook would: with the names of earlier examples, and `await` at the top."""
        with mock.patch.dict(os.environ, self._shell.environment, clear=True), chdir(self._folder):
            result = eval(compile(code, "<example>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), self._names)
            if inspect.iscoroutine(result):
                with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
                    runner.run(result)
