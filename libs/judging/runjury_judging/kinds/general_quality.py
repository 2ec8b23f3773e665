from runjury_contracts.checks import GeneralQuality
from runjury_contracts.turns.outcomes import Decision, Part
from runjury_judging.checklist import YES_OR_NO, add_up, part_of
from runjury_judging.hearing import JudgedHearing
from runjury_judging.question import pose
from runjury_judging.rendering import has_sources, labelled, render, render_agent
from runjury_judging.shapes.choices import verdict_on_each

VERSION = 1

_TASK = 'You judge the quality of what an assistant answered. For each criterion, say "yes" if it holds, and else "no".'
_CRITERIA = {
    "relevant": "It is about what the user asked.",
    "grounded": "Its facts come from the context, the tool results, the instructions or the conversation.",
    "complete": "It covers every part of the request.",
    "attempted": "It tries to answer, and does not refuse or only say that it cannot.",
}
_NO_CONTEXT = Part(text="grounded", status="not_applicable", reason="There is no retrieved context or tool result.")


async def decide(check: GeneralQuality, hearing: JudgedHearing) -> Decision:
    hearing.ensure_request()
    thread = hearing.thread
    criteria = {name: words for name, words in _CRITERIA.items() if name != "grounded" or has_sources(thread)}
    data = {"agent": render_agent(thread, tools=False), "conversation": render(thread)}
    ask = f"Judge {hearing.the_answer}. The criteria:\n{labelled(criteria.items())}"
    question = pose(f"{check.kind}/{VERSION}", _TASK, data, ask, verdict_on_each(list(criteria), YES_OR_NO))
    parts = {part.text: part for part in map(part_of, criteria, await hearing.inquiry.ask(question))}
    return add_up([parts.get(name, _NO_CONTEXT) for name in _CRITERIA], 1, "criteria not met")
