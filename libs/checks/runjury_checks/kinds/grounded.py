import asyncio
from collections.abc import Iterable, Sequence
from typing import Literal

from runjury_base.documents import Share
from runjury_base.problems import FieldError
from runjury_checks import lazy
from runjury_checks.decisions import Decision, Part, Undecided, reaches
from runjury_checks.judged import JudgeContext, SlowCheck
from runjury_checks.local_models import warnings_about_extra
from runjury_checks.prompts.shapes import fit_to_store
from runjury_checks.text.figures import has_figures_of
from runjury_checks.transcripts import TranscriptTurn

MOST_SENTENCES = 200
_SURE = 0.98
_LIKELY = 0.5
_VERSION = "grounded/1"
_NO_SOURCES = "There is nothing to check the answer against."
_REPORT_SOURCES = "Report `context`, or `tool_calls` with results."


class Grounded(SlowCheck):
    """Each sentence of the answer follows from the turn's context and tool results. A local model decides."""

    rank = 175
    uses_model = True
    sees = "turn"
    about_wording = True

    kind: Literal["grounded"] = "grounded"
    threshold: Share = 0.8
    """The lowest probability of entailment at which a sentence is supported."""

    @classmethod
    def sides(cls) -> tuple[Literal["output"]]:
        return ("output",)

    def warnings(self) -> Iterable[FieldError]:
        return warnings_about_extra(self.kind)

    async def decide(self, context: JudgeContext) -> Decision:
        parts: list[Part] = []
        supports: list[float] = []
        for count, turn in enumerate(context.judged, 1):
            so_far = context.judged[:count]
            sources = await asyncio.to_thread(lazy.premises.Sources, so_far)
            doubt = _doubt_about_sources(so_far)
            sentences = list(dict.fromkeys(lazy.sentences.sentences_of(turn.answer or "")))
            if len(parts) + len(sentences) > MOST_SENTENCES:
                raise Undecided(f"The answer is too long for this check: it has over {MOST_SENTENCES} sentences.")
            for sentence in sentences:
                shown = fit_to_store(sentence)
                if not lazy.sentences.states_something(sentence):
                    parts.append(await asyncio.to_thread(_spared, shown, sources, so_far))
                    continue
                if not sources.whole.passages:
                    raise Undecided(f"{_NO_SOURCES} {doubt or _REPORT_SOURCES}")
                supports.append(await self._support(context, sources, sentence))
                part = self._part(shown, supports[-1], doubt)
                if part.status == "passed":
                    part = await asyncio.to_thread(_with_conditions, part, sources, turn)
                parts.append(part)
        if not supports:
            raise Undecided("The answer states nothing that could be checked.", parts)
        return _decision(parts, min(supports))

    async def _support(self, context: JudgeContext, sources: "lazy.premises.Sources", sentence: str) -> float:
        """What the agent told a tool is not so for that: a sentence that it entails must follow from the rest."""
        if await self._best(context, sources.arguments, sentence) < _LIKELY:
            return await self._best(context, sources.whole, sentence)
        return await self._best(context, await asyncio.to_thread(lambda: sources.without_arguments), sentence)

    async def _best(self, context: JudgeContext, premises: "lazy.premises.Premises", sentence: str) -> float:
        """The search goes on past the threshold, so that a calibration can tell what another one would do."""
        best = 0.0
        for premise in await asyncio.to_thread(premises.closest_to, sentence):
            # The model is asked in any case: while it is missing, no turn may fail where none can pass.
            probability = await context.entailment(premise, sentence, _VERSION)
            if probability > best and has_figures_of(sentence, premise):
                best = probability
            if best >= max(_SURE, self.threshold):
                break
        # The model computes in single precision, so further digits are noise.
        return round(best, 6)

    def _part(self, sentence: str, support: float, doubt: str | None) -> Part:
        if reaches(support, self.threshold):
            return Part(text=sentence, status="passed")
        if doubt:
            return Part(text=sentence, status="undecided", reason=doubt)
        return Part(text=sentence, status="failed", reason=f"The sources entail it with probability {support:.2f}.")


def _spared(sentence: str, sources: "lazy.premises.Sources", turns: Sequence[TranscriptTurn]) -> Part:
    """It states nothing, but may take a number for granted, as "Shall I use your 50% discount?" does."""
    known = " ".join([*sources.whole.closest_to(sentence), *(turn.message or "" for turn in turns)])
    if has_figures_of(sentence, known):
        return Part(text=sentence, status="not_applicable", reason="It states nothing.")
    return Part(text=sentence, status="undecided", reason="It takes a number for granted that no source gives.")


def _with_conditions(part: Part, sources: "lazy.premises.Sources", turn: TranscriptTurn) -> Part:
    """The user may well meet a condition that the answer leaves out, so the sentence does not fail."""
    said = f"{turn.message or ''} {turn.answer}"
    condition = lazy.conditions.condition_left_out(sources.whole.sentence_for(part.text), part.text, said)
    if condition is None:
        return part
    reason = fit_to_store(f'The source adds "{condition}", which the answer leaves out.')
    return Part(text=part.text, status="undecided", reason=reason)


def _doubt_about_sources(turns: Sequence[TranscriptTurn]) -> str | None:
    """Why the agent may have had sources that are not reported, if so."""
    parts = ("context", "tool_calls", "tool_results")
    return next((turn.unfound[part].reason for turn in turns for part in parts if part in turn.unfound), None)


def _decision(parts: list[Part], score: float) -> Decision:
    held = [part for part in parts if part.status != "not_applicable"]
    if unsupported := [part.text for part in held if part.status == "failed"]:
        quoted = " ".join(f'"{sentence}"' for sentence in unsupported)
        reason = fit_to_store(f"{len(unsupported)} of {len(held)} sentences not supported: {quoted}")
        return Decision(status="failed", reason=reason, score=score, parts=parts)
    if unknown := [part.reason for part in held if part.status == "undecided"]:
        raise Undecided(f"{len(unknown)} of {len(held)} sentences may have no support. {unknown[0]}", parts)
    return Decision(status="passed", score=score, parts=parts)
