"""A suite file as pytest's collector, and each of its scenarios as a test."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pytest

from runjury.functions.imports import note_suite_folder, visiting
from runjury.functions.references import load_from
from runjury.pytest_plugin import HAS_TIME_LIMIT
from runjury.pytest_plugin.outline import ListedScenario, outline_of
from runjury.reports.findings import findings_in
from runjury.reports.plain import describe, why_not_passed
from runjury.suite.errors import SuiteError
from runjury.suite.file import SuiteFile, read_suite
from runjury.sync_client import Client
from runjury_base.problems import Refused
from runjury_contracts.runs.runs import Report, ScenarioReport
from runjury_kit.settings import SetupError

_Played = tuple[Report, ScenarioReport] | str
"""Or why it could not be played."""
_CLIENT = pytest.StashKey[Client]()


class RunjuryWarning(UserWarning):
    """An optional check did not pass, or a suite probably does not do what its author means."""


class SuiteCollector(pytest.File):
    suite: SuiteFile
    _played: dict[ListedScenario, _Played]
    _unplayed: set[ListedScenario]

    def collect(self) -> Iterator[pytest.Item]:
        try:
            self.suite = read_suite(self.path)
            outline = outline_of(self.suite)
        except (SuiteError, SetupError) as error:
            raise self.CollectError(str(error)) from None
        note_suite_folder(self.suite.folder)
        self._played = {}
        self._unplayed = set(outline)
        for listed in outline:
            item = ScenarioItem.from_parent(self, name=listed.name, listed=listed)
            item.add_marker("runjury")
            yield item

    def result_of(self, listed: ListedScenario, *, alone: bool) -> _Played:
        """The file's first test plays all the selected ones at once. A test that is run again is played again."""
        if listed not in self._played:
            together = {listed, *self._unplayed.intersection([] if alone else self._selected())}
            self._unplayed -= together
            try:
                # Only now, so that the session's other tests and `conftest.py` have imported their own modules.
                with visiting(self.suite.folder):
                    load_from(self.suite)
                    self._played |= self._play(sorted(together))
            except (SuiteError, SetupError, Refused) as error:
                self._played |= dict.fromkeys(together, str(error))
        return self._played.pop(listed)

    def _selected(self) -> list[ListedScenario]:
        # A worker of pytest-xdist holds all the tests, and does not know which it will be given.
        if hasattr(self.config, "workerinput"):
            return []
        own = (item for item in self.session.items if isinstance(item, ScenarioItem) and item.parent is self)
        return [
            item.listed for item in own if not (item.get_closest_marker("skip") or item.get_closest_marker("skipif"))
        ]

    def _play(self, wanted: Sequence[ListedScenario]) -> dict[ListedScenario, _Played]:
        by_run: dict[tuple[str, str], list[ListedScenario]] = defaultdict(list)
        only: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for listed in wanted:
            by_run[listed.evaluation, listed.agent].append(listed)
            only[listed.evaluation][listed.agent].append(listed.position)
        client = _client_of(self.config)
        concurrency = self.config.getoption("runjury_concurrency")
        started = client.start_private_runs(self.suite, only=only, concurrency=concurrency)
        try:
            client.wait(started.runs)
        except BaseException:
            for run in started.runs:
                client.cancel(run.id)
            raise
        played: dict[ListedScenario, _Played] = {}
        for run in started.runs:
            report = client.report(run.id)
            for listed, scenario in zip(by_run[run.evaluation, run.agent], report.scenarios, strict=True):
                played[listed] = report, scenario
        for remark in self.suite.place(started.warnings):
            warnings.warn(str(remark), RunjuryWarning, stacklevel=1)
        return played


class ScenarioItem(pytest.Item):
    def __init__(self, *, listed: ListedScenario, **named: Any) -> None:
        super().__init__(**named)
        self.listed = listed

    def runtest(self) -> None:
        assert isinstance(self.parent, SuiteCollector)
        # A limit on one test's time is not meant for all of the file's.
        played = self.parent.result_of(self.listed, alone=HAS_TIME_LIMIT in self.stash)
        if isinstance(played, str):
            pytest.fail(played, pytrace=False)
        report, scenario = played
        if scenario.passed is not True:
            pytest.fail(why_not_passed(report, scenario), pytrace=False)
        if findings := findings_in(scenario, report.repeats):
            warnings.warn_explicit(describe(findings), RunjuryWarning, str(self.path), self.listed.line)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.listed.line - 1, self.name


def _client_of(config: pytest.Config) -> Client:
    """One for the session, on a folder of its own: `runjury serve` or another worker may hold the usual one."""
    if _CLIENT not in config.stash:
        folder = TemporaryDirectory(prefix="runjury-")
        config.add_cleanup(folder.cleanup)
        config.stash[_CLIENT] = Client.local(folder.name)
        config.add_cleanup(config.stash[_CLIENT].close)
    return config.stash[_CLIENT]
