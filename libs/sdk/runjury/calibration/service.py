"""A calibration is a run of recorded conversations, and the agreement that the server finds in it."""

import asyncio
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from runjury.calibration.checks import GivenCheck, read_checks
from runjury.calibration.examples import LabelledExample, Labels, examples_of
from runjury.datasets import DatasetError, Source, mistakes_in, read_dataset
from runjury.runs import PATIENCE_SECONDS, AnySuite, RunsClient
from runjury_base.documents import Record
from runjury_base.problems import Refused, Unavailable
from runjury_base.usage import Usage
from runjury_contracts.evaluations.test_sets import Method
from runjury_contracts.runs.runs import Report, Run
from runjury_contracts.turns.labels import Agreement, Agreements
from runjury_contracts.turns.outcomes import Outcome
from runjury_kit.settings import SetupError


class JudgedExample(Record):
    place: str
    """Such as `line 7`."""
    id: str | None
    should_pass: bool
    outcomes: list[Outcome]


class Calibration(Record):
    run: Run
    """If it did not complete, the figures are of the examples that were judged by then."""
    judge_usage: Usage
    checks: list[Agreement]
    examples: list[JudgedExample]
    warnings: list[str]


async def calibrate(
    client: RunsClient,
    examples: Source,
    checks: GivenCheck | Iterable[GivenCheck],
    *,
    judge_model: str | None = None,
    key: str | None = None,
    columns: Mapping[str, str | None] | None = None,
    sheet: str | None = None,
    pass_labels: Collection[str] = (),
    fail_labels: Collection[str] = (),
    on_progress: Callable[[list[Run]], object] | None = None,
) -> Calibration:
    """Have the checks judge labelled examples, and say how well they agree with the labels.

    A person, who has no key, gives as `key` the id of one to charge.
    Raises DatasetError for the examples and SetupError for a check or a label, before any model is called.
    """
    calibration = await CalibrationRun.of(
        client, examples, read_checks(checks), columns or {}, sheet, pass_labels, fail_labels
    )
    [run] = await client.wait([await calibration.start(judge_model, key)], on_progress=on_progress)
    return await calibration.conclude(await client.report(run.id))


@dataclass(frozen=True)
class CalibrationRun:
    """The stages of `calibrate`, for a caller that does its own waiting."""

    client: RunsClient
    name: str
    examples: list[LabelledExample]
    checks: list[Method]
    warnings: list[str]

    @classmethod
    async def of(
        cls,
        client: RunsClient,
        source: Source,
        checks: list[Method],
        columns: Mapping[str, str | None],
        sheet: str | None,
        pass_labels: Collection[str],
        fail_labels: Collection[str],
    ) -> "CalibrationRun":
        labels = Labels(pass_labels, fail_labels)
        dataset = await read_dataset(client.api, source, sheet)
        examples = examples_of(dataset, columns, labels)
        needing = next((check for check in checks if check.from_case == "expected" and not check.about), None)
        if needing and (lacking := [one.place for one in examples if not one.recording["expected"]]):
            if len(lacking) == len(examples):
                raise SetupError(f"{needing.label} needs `expected`, in the check or as a column of {dataset.name}.")
            raise DatasetError(dataset.name, [(place, f"has no `expected` for {needing.label}") for place in lacking])
        warnings = [*dataset.warnings, *_warnings(examples, checks)]
        return cls(client, dataset.name, examples, checks, warnings)

    async def start(self, judge_model: str | None, key: str | None = None, suite: AnySuite | None = None) -> Run:
        # A bad example is meant to fail, so the run is not to be listed as one with problems.
        methods = [check.model_dump(mode="json", exclude_unset=True) | {"required": False} for check in self.checks]
        conversations = [{"title": example.place, **example.recording} for example in self.examples]
        try:
            return await self.client.start_unsaved_run(
                name="calibration",
                methods=methods,
                conversations=conversations,
                judge_model=judge_model,
                key=key,
                suite=suite,
            )
        except Refused as refusal:
            if mistakes := list(mistakes_in(refusal, "conversations", [one.place for one in self.examples])):
                raise DatasetError(self.name, mistakes) from None
            match refusal.problem.errors[0].location if refusal.problem.errors else None:
                case ["methods", int(position), "judge_model"] if not self.checks[position].named_model:
                    label = self.checks[position].label
                    raise SetupError(f"No model can judge {label}. Name one with --judge-model.") from None
            raise

    async def conclude(self, report: Report) -> Calibration:
        examples = [
            JudgedExample(
                place=example.place,
                id=example.id,
                should_pass=example.recording["should_pass"],
                outcomes=[outcome for step in scenario.steps[-1:] for outcome in step.outcomes],
            )
            for example, scenario in zip(self.examples, report.scenarios, strict=True)
        ]
        checks = await self._agreement(report.id, sum(len(example.outcomes) for example in examples))
        run = Run.model_validate(report, from_attributes=True)
        return Calibration(
            run=run, judge_usage=report.judge_usage, checks=checks, examples=examples, warnings=self.warnings
        )

    async def _agreement(self, run: str, outcomes: int) -> list[Agreement]:
        """The last outcomes reach the service that counts them a moment after the run has ended."""
        api = self.client.api.at("agreement").with_patience(PATIENCE_SECONDS)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            checks = (await api.get(Agreements, run=run)).checks
            if sum(check.sample_size + check.undecided for check in checks) >= outcomes:
                return checks
            await asyncio.sleep(api.poll_seconds)
        target = f"/v1/agreement?run={run}"
        raise Unavailable(f"The server has not counted all outcomes of the run yet. GET {target} will have them.")


def _warnings(examples: Sequence[LabelledExample], checks: Sequence[Method]) -> Iterator[str]:
    if len(labels := {example.recording["should_pass"] for example in examples}) == 1:
        yield f"Every example should {'pass' if True in labels else 'fail'}. Accuracy needs examples of both."
    if any(example.recording["context"] for example in examples):
        for check in (check for check in checks if check.sees == "answer"):
            yield f"{check.label} reads only the question and the answer, so its judge does not see the context."
    elif any(check.kind == "hallucination" for check in checks) and not any(e.recording["tools"] for e in examples):
        yield "No example has a context to support its claims. If a column holds it, give --columns context=HEADER."
