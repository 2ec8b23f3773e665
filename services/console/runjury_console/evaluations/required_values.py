"""The prompt values that agents require and an evaluation lacks, which are asked for when its settings are saved."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from runjury_console.evaluations.dependencies import SelectedEvaluation
from runjury_console.forms.form import Form
from runjury_console.forms.values import PromptValues
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.evaluations.evaluations import Scenario, ScenarioSpec
from runjury_contracts.evaluations.test_sets import TestSet
from runjury_grading.methods import conversations
from runjury_turns.agents.variables import missing_values


@dataclass(frozen=True)
class RequiredValues:
    agents: Sequence[AgentVersion]
    scenarios: Sequence[Scenario]
    test_set: TestSet | None
    """Loaded only if its shared values do not suffice."""

    @classmethod
    async def of(cls, selected: SelectedEvaluation, names: Sequence[str]) -> Self:
        agents = await selected.agents(names)
        base = selected.base
        test_set = None
        if base.test_set and any(missing_values(agent, base.test_set.values) for agent in agents):
            test_set = await selected.api.at("test-set").get(TestSet, version=base.version)
        return cls(agents, base.scenarios, test_set)

    @property
    def asked(self) -> PromptValues:
        lacking = self._lacking_in_cases().union(*(self._lacking(one.values) for one in self.scenarios))
        return PromptValues(self.agents, only=lacking)

    def filled(self, given: dict[str, Any]) -> dict[str, Any]:
        """Those of `scenarios` and `test_set` that change, with each value wherever it was lacking."""
        asked = self.asked
        asked.check({"values": given})
        values = asked.typed(given)
        changes: dict[str, Any] = {}
        if any(self._lacking(one.values) for one in self.scenarios):
            changes["scenarios"] = [
                _with_values(Form.of(one, ScenarioSpec).data, values, self._lacking(one.values))
                for one in self.scenarios
            ]
        if self.test_set and (lacking := self._lacking_in_cases()):
            changes["test_set"] = _with_values(Form.of(self.test_set, TestSet).data, values, lacking)
        return changes

    def _lacking(self, values: dict[str, Any]) -> set[str]:
        return {name for agent in self.agents for name in missing_values(agent, values)}

    def _lacking_in_cases(self) -> set[str]:
        lacking: set[str] = set()
        if test_set := self.test_set:
            for positions in conversations(test_set.cases):
                own = {name: value for at in positions for name, value in test_set.cases[at].values.items()}
                lacking |= self._lacking(test_set.values | own)
        return lacking


def _with_values(holder: dict[str, Any], values: dict[str, Any], names: set[str]) -> dict[str, Any]:
    return holder | {"values": holder["values"] | {name: values[name] for name in sorted(names)}}
