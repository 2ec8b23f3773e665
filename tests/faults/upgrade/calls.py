"""Which of the clients' calls were refused, and when."""

import time
from collections import defaultdict
from dataclasses import dataclass

GUARDED = "guarded turns"
TAKEN = {"/v1/chat/completions": GUARDED, "/v1/events/turns": "published turns", "/v1/traces": "spans"}
"""What the manual says is taken throughout, by the start of its path."""
_KINDS = TAKEN | {
    "/v1/evaluations/": "starting a run",
    "/v1/runs/": "reading a report",
    "/v1/turns": "reading turns",
    "/v1/agents/": "reading pass rates",
    "/v1/trends": "reading pass rates",
    "/agents": "the console's agents",
}


@dataclass(frozen=True)
class Answer:
    step: str
    began: float
    ended: float
    status: int | None
    """None if the connection failed."""

    @property
    def is_refusal(self):
        return self.status is None or self.status >= 300


class Calls:
    def __init__(self):
        self.step = ""
        self._answers = defaultdict(list)

    def watch(self, client):
        send = client.send

        def noting(request, **options):
            [kind] = [kind for start, kind in _KINDS.items() if request.url.path.startswith(start)]
            step = self.step
            began = time.monotonic()
            status = None
            try:
                reply = send(request, **options)
                status = reply.status_code
            finally:
                self._answers[kind].append(Answer(step, began, time.monotonic(), status))
            return reply

        client.send = noting

    def answered(self, step):
        """The kinds of which a call succeeded that began in that step."""
        return self._kinds(lambda answer: answer.step == step and not answer.is_refusal)

    def refused(self, step=None):
        return self._kinds(lambda answer: step in (None, answer.step) and answer.is_refusal)

    def table(self):
        lines = [f"{'':<22}{'Calls':>6}{'Refused':>9}{'During':>9}{'Slowest':>9}  Refused with"]
        for kind, answers in sorted(self._answers.items()):
            refusals = [str(answer.status or "no reply") for answer in answers if answer.is_refusal]
            slowest = max(answer.ended - answer.began for answer in answers)
            times = f"{_seconds_of_refusals(answers):>7.1f} s{slowest:>7.1f} s"
            lines.append(f"{kind:<22}{len(answers):>6}{len(refusals):>9}{times}  {', '.join(sorted(set(refusals)))}")
        return "\n".join(lines)

    def _kinds(self, is_wanted):
        return {kind for kind, answers in list(self._answers.items()) if any(map(is_wanted, answers))}


def _seconds_of_refusals(answers):
    """The seconds from the first refusal to the end of the last."""
    refusals = [answer for answer in answers if answer.is_refusal]
    return max(one.ended for one in refusals) - min(one.began for one in refusals) if refusals else 0
