"""Holding back a streamed text that a model may write over several rounds of tool calls. No I/O."""

from collections.abc import Sequence
from functools import cached_property

from runjury_checks.check import BaseCheck
from runjury_checks.text.holdback import HoldBack
from runjury_grading.texts import BETWEEN_ROUNDS

_END_OF_THINKING = "</think>\n\n"


class HeldText:
    """Releases no character of a match, whether in one round's text alone or in all that the caller reads."""

    def __init__(self, checks: Sequence[BaseCheck]) -> None:
        self._checks = checks
        self._round: HoldBack | None = None
        self._earlier = ""
        """What the rounds before this one said."""
        self._pieces: list[str] = []
        self._cleared = 0
        self._waiting = ""
        self._stopped = False
        self.sent = 0

    @cached_property
    def _whole(self) -> HoldBack:
        """Made when it is needed, since most replies have no reasoning to hold."""
        return HoldBack(self._checks)

    @property
    def sent_in_round(self) -> int:
        return max(0, self.sent - len(self._earlier) - len(BETWEEN_ROUNDS)) if self._earlier else self.sent

    def next_round(self) -> None:
        if text := "".join(self._pieces):
            self._stopped = self._stopped or self._matches(text)
            self._earlier = self._after_earlier(text)
            self._pieces = []
            self._round = HoldBack(self._checks)
            self._cleared = len(self._earlier)

    def feed(self, text: str) -> str:
        """What may be sent now."""
        if not text or self._stopped:
            return ""
        gap = BETWEEN_ROUNDS if self._earlier and not self._pieces else ""
        self._pieces.append(text)
        released = self._whole.feed(gap + text)
        if self._round:
            self._cleared += len(gap) + len(self._round.feed(text))
            ready = self._waiting + released
            room = self._cleared - self.sent
            released = ready[:room]
            self._waiting = ready[room:]
        self.sent += len(released)
        return released

    def rest(self, last_round: str, preamble: str = "") -> str | None:
        """What is left to send, given the last round's text, which has passed. None if a match is in the way.

        `preamble` is thinking that came as text, since only its end tag showed what it was.
        """
        if not self.sent_in_round:
            preamble = ""
        if not (self._earlier or preamble):
            return last_round[self.sent :]
        said = self._after_earlier(preamble + last_round)
        if self._stopped or self._matches(said) or self._matches(preamble + last_round):
            return None
        return said[self.sent :]

    def answer(self, text: str, preamble: str) -> str:
        """As `rest`. If the match is in thinking, an end tag parts what was sent of that from the answer."""
        rest = self.rest(text, preamble)
        return (_END_OF_THINKING if self.sent else "") + text if rest is None else rest

    def _after_earlier(self, text: str) -> str:
        return BETWEEN_ROUNDS.join(filter(None, [self._earlier, text]))

    def _matches(self, text: str) -> bool:
        held = HoldBack(self._checks)
        held.feed(text)
        held.close()
        return held.matched
