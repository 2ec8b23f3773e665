"""The answer and the remarks of a turn that was taken elsewhere: by an endpoint, a publisher or a recorded agent."""

from collections.abc import Iterable

from runjury_base.thoughts import split_thinking
from runjury_checks.transcripts import Remark


def from_outside(
    answer: str | None, asides: Iterable[str] = (), others: Iterable[Remark] = ()
) -> tuple[str | None, list[Remark]]:
    """A leading `<think>` block of any text becomes reasoning. An aside that only repeats the answer is left out."""
    remarks = []
    for remark in [*(Remark(kind="aside", text=text) for text in asides if text != answer), *others]:
        if remark.tool is not None:
            remarks.append(remark)
            continue
        thought, text = split_thinking(remark.text)
        remarks += _reasoning(thought)
        if text:
            remarks.append(remark.model_copy(update={"text": text}))
    if answer:
        thought, answer = split_thinking(answer)
        remarks += _reasoning(thought)
    return answer, remarks


def _reasoning(thought: str) -> list[Remark]:
    return [Remark(kind="reasoning", text=thought)] if thought.strip() else []
