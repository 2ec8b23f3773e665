"""Applies checks to a turn, or to some of its texts."""

import logging
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeVarTuple

from runjury_checks.check import BaseCheck
from runjury_checks.decisions import PASSED, Decision
from runjury_checks.judged import JudgedCheck
from runjury_checks.rules import Evidence, ForbiddingRule, MissingEvidence, RuleCheck, TextEvidence
from runjury_checks.transcripts import TranscriptTurn
from runjury_contracts.turns.turns import Turn
from runjury_grading.message_parts import without_pictures
from runjury_grading.texts import Text, call_in, given_in, read_by, said_in

log = logging.getLogger(__name__)
_Args = TypeVarTuple("_Args")

NO_ANSWER = "The turn gave no answer."
INCOMPLETE = "The turn's trace is incomplete, so the agent may have said or done more."
CUT_OFF = {
    "length": "The reply was cut off at the token cap, so it is only a beginning.",
    "content_filter": "The reply was cut off by the provider's content filter, so it is only a beginning.",
    "interrupted": "The reply was cut off before it ended, so it is only a beginning.",
}


def why_unfinished(turn: Turn | TranscriptTurn) -> str | None:
    """Why the turn is not whole, if so. What was found in it fails a check that forbids it, and nothing passes."""
    if turn.cut_off:
        return CUT_OFF[turn.cut_off]
    if turn.answer is None:
        return _why_unfound(turn, "answer") or NO_ANSWER
    return (_why_unfound(turn, "spans") or INCOMPLETE) if turn.incomplete else None


def _why_unfound(turn: Turn | TranscriptTurn, part: str) -> str | None:
    return turn.unfound[part].reason if part in turn.unfound else None


def is_only_cut_off(decision: Decision) -> bool:
    """Whether a check is undecided for no other reason. If it forbids something, it found none in the beginning."""
    return decision.status == "undecided" and decision.reason in CUT_OFF.values()


def decide_on_texts(checks: Sequence[BaseCheck], texts: Sequence[Text]) -> list[Decision | None]:
    """Decides each text check on what `texts.said`, `given` or `results_of` gave. None is for a judge. Never raises.

    A forbidding rule passes where it has nothing to read. Any other is then undecided.
    """
    reader = TextReader(texts)
    return [_safely(check, reader.decide, check) if isinstance(check, RuleCheck) else None for check in checks]


def decide_on_text(checks: Sequence[BaseCheck], text: str) -> list[Decision | None]:
    """As `decide_on_texts`, for one text that each check reads whatever its `reads` says."""
    evidence = TextEvidence(text)
    return [_safely(check, check.decide, evidence) if isinstance(check, RuleCheck) else None for check in checks]


class TextReader:
    """Decides text rules on some texts. Each text is prepared once, however many rules read it."""

    def __init__(self, texts: Sequence[Text]) -> None:
        self.texts = texts
        self._evidence: dict[str, TextEvidence] = {}

    def decide(self, check: RuleCheck) -> Decision:
        """A forbidding rule must pass on every text that it reads, and any other on one of them."""
        texts = read_by(check, self.texts)
        if check.forbids_text:
            return self._forbid(check, texts)
        if not texts:
            raise MissingEvidence(f"The turn has no {' or '.join(check.reads or ['text'])} to check.")
        decisions = []
        for text in texts:
            decisions.append(self._apply(check, text))
            if decisions[-1].status == "passed":
                return decisions[-1]
        return next((decision for decision in decisions if decision.status == "undecided"), decisions[0])

    def _forbid(self, check: RuleCheck, texts: Sequence[Text]) -> Decision:
        doubt = None
        for text in texts:
            decision = self._apply(check, text)
            if decision.status == "passed":
                continue
            if decision.status == "failed" and text.place:
                decision = decision.model_copy(update={"reason": f"{decision.reason} It is in {text.place}."})
            if not text.in_doubt:
                return decision
            doubt = doubt or Decision.undecided(decision.reason or "")
        return doubt or PASSED

    def _apply(self, check: RuleCheck, text: Text) -> Decision:
        if text.text not in self._evidence:
            self._evidence[text.text] = TextEvidence(text.text)
        return check.decide(self._evidence[text.text])


class TurnReader:
    """Decides checks on one attempt of a turn. It never raises, and gives None where only a judge can tell."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self._evidence = Evidence(turn)

    @cached_property
    def said(self) -> TextReader:
        return TextReader(said_in(self.turn))

    @cached_property
    def given(self) -> TextReader:
        return TextReader(given_in(self.turn))

    def decide(self, check: BaseCheck, *, on_input: bool = False, blocks: bool = False) -> Decision | None:
        decision = _safely(check, self._on_input if on_input else self._on_output, check, blocks)
        if decision and decision.status == "undecided" and self.turn.outage:
            return decision.model_copy(update={"outage": True})
        return decision

    def _on_input(self, check: BaseCheck, blocks: bool) -> Decision | None:
        if isinstance(check, ForbiddingRule) and (found := self.given.decide(check)).status != "passed":
            return found
        if self.turn.message is None and "message" in check.sources(blocks=blocks):
            raise MissingEvidence(_why_unfound(self.turn, "message") or "The message was not recorded.")
        if self.turn.incomplete:
            raise MissingEvidence(_why_unfound(self.turn, "spans") or INCOMPLETE)
        if (why := _why_unfound(self.turn, "tool_results")) and "tool_results" in check.sources(blocks=blocks):
            raise MissingEvidence(why)
        unread = without_pictures(self.turn.unread)
        if unread and check.forbids(blocks=blocks) and "message" in check.sources(blocks=blocks):
            raise MissingEvidence(f"The message has a part that cannot be read: {', '.join(unread)}.")
        if check.forbids_text:
            return PASSED
        if isinstance(check, RuleCheck):
            return self.given.decide(check)
        texts = read_by(check, self.given.texts, blocks=blocks)
        if any(text.text for text in texts):
            return None
        # A tool may well answer with nothing.
        has_message = any(text.source == "message" for text in texts)
        return Decision.undecided("There is no text to judge.") if has_message else PASSED

    def _on_output(self, check: BaseCheck, blocks: bool) -> Decision | None:
        if not isinstance(check, RuleCheck):
            return self._before_a_judge(check, blocks)
        if found := self._find(check):
            return found
        if doubt := why_unfinished(self.turn):
            raise MissingEvidence(doubt)
        if not check.reads_text:
            return check.decide(self._evidence)
        if check.forbids_text:
            self._require_reported(check)
            return PASSED
        if not check.reads or "tool_calls" not in check.reads:
            self._evidence.require_text()
        decision = self.said.decide(check)
        if decision.status != "passed":
            self._require_reported(check)
        return decision

    def _find(self, check: RuleCheck) -> Decision | None:
        """What a rule forbids and the agent said or did, however the turn ended."""
        if check.forbids_text:
            decision = self.said.decide(check)
            return None if decision.status == "passed" else decision
        if check.ban is None:
            return None
        tried = [call_in(remark) for remark in self.turn.remarks if remark.tool is not None]
        evidence = Evidence(self.turn.model_copy(update={"tool_calls": [*(self.turn.tool_calls or []), *tried]}))
        decision = check.ban.decide(evidence)
        # A rule that is all ban keeps its own doubt, which that of a reply that was cut off must not replace.
        settles = decision.status == "failed" or (decision.status == "undecided" and check.ban is check)
        return decision if settles else None

    def _before_a_judge(self, check: BaseCheck, blocks: bool) -> Decision | None:
        forbids = check.forbids(blocks=blocks)
        has_texts = bool(read_by(check, self.said.texts, blocks=blocks))
        if doubt := why_unfinished(self.turn):
            # The judge may still find something. If it does not, the same doubt takes the place of its pass.
            return None if forbids and has_texts else Decision.undecided(doubt)
        if check.about_tools:
            self._evidence.require_arguments()
            self._evidence.require_every_call()
        if not check.reads_text:
            return None
        self._require_reported(check, blocks)
        if has_texts or (self.turn.tool_calls and not check.reads and isinstance(check, JudgedCheck)):
            return None
        if forbids:
            return PASSED
        return Decision.undecided(f"The turn has no {' or '.join(check.reads or ['answer'])} to judge.")

    def _require_reported(self, check: BaseCheck, blocks: bool = False) -> None:
        """Raises MissingEvidence if the agent said nothing, or the check reads tool calls that are not reported."""
        if check.reads and "tool_calls" in check.reads:
            self._evidence.require_tool_calls()
            self._evidence.require_every_call()
        turn = self.turn
        if (turn.tool_calls or turn.unfound) and "tool_calls" in check.sources(blocks=blocks):
            self._evidence.require_arguments()
        if not (turn.answer or turn.tool_calls or any(remark.tool is not None for remark in turn.remarks)):
            self._evidence.require_text()


def _safely(check: BaseCheck, apply: Callable[[*_Args], Decision | None], *arguments: *_Args) -> Decision | None:
    try:
        return apply(*arguments)
    except MissingEvidence as missing:
        return Decision.undecided(str(missing))
    except Exception as error:
        return crashed(check, error)


def crashed(check: BaseCheck, error: Exception) -> Decision:
    """A fault in a kind's own code is no verdict. Its message may quote a turn, so only the log has that."""
    log.exception("A %s check could not be applied", check.kind)
    return Decision.undecided(f"The check could not be applied ({type(error).__name__}).")
