from runjury_checks.thresholds import reaches
from runjury_contracts.checks import Hallucination
from runjury_contracts.turns.outcomes import Decision, Part
from runjury_contracts.turns.transcripts import TranscriptTurn
from runjury_judging.checklist import YES_OR_NO, add_up, decide_each, part_of
from runjury_judging.hearing import JudgedHearing
from runjury_judging.judge import Undecided
from runjury_judging.question import pose
from runjury_judging.rendering import Shown, has_sources, render, render_agent
from runjury_judging.reply import fit_to_store
from runjury_judging.shapes.choices import Choice
from runjury_judging.shapes.texts import MOST_TEXTS, list_of

VERSION = 1

_SPLITTING = """\
You split what an assistant answered into claims.
A claim is one fact that the assistant states, or one thing that it says it has done, as a short sentence.
Keep the assistant's words, names and numbers. Add nothing, and do not judge what is true.
Greetings, questions, offers and apologies are not claims."""

_CHECKING = """\
You check claims against sources.
Say "yes" if the sources state the claim or it follows from them.
Say "no" if they contradict it or lack any part of it, even if you believe that it is true."""

_CHECKING_IN_PART = """\
You check claims against sources. The assistant may have had further sources, which you do not get.
Say "yes" if the sources state the claim or it follows from them.
Say "no" if they contradict it.
Say "unknown" if they lack any part of it, even if you believe that it is true."""

_NO_CLAIM = "no claim"
_UNKNOWN = "unknown"
_REPORT_SOURCES = "Report `context`, empty if nothing was retrieved, or `tool_calls` with results."
_CHARACTERS_IN_A_CLAIM = 15
_MOST_SHOWN_CHARACTERS = 500


async def decide(check: Hallucination, hearing: JudgedHearing) -> Decision:
    thread = hearing.thread
    doubt = _doubt_about_sources(hearing)
    if doubt and not _has_some_source(hearing):
        raise Undecided(f"There is nothing to check the answer against. {doubt}")
    version = f"{check.kind}/{VERSION}{'-in-part' if doubt else ''}"
    task = _CHECKING_IN_PART if doubt else _CHECKING
    options = [*YES_OR_NO, _UNKNOWN] if doubt else [*YES_OR_NO]
    # The assistant's own earlier answers are no source: repeating an invention does not support it.
    sources = {"agent": render_agent(thread), "sources": render(thread, Shown.SOURCES)}
    hearing.inquiry.ensure_fits([*sources.values(), hearing.answer])
    claims = await _claims(hearing)
    ask = "Do the sources support each claim?"
    if any(turn.tool_calls for turn in thread):
        ask += " A tool call shows only what was tried, and its result shows what is so."
    if not claims:
        # An empty list is the easiest reply for a weak judge, so it does not pass until a second look agrees.
        claims = [hearing.answer]
        options.append(_NO_CLAIM)
        ask += f' Say "{_NO_CLAIM}" if it states no fact and no deed.'
    choices = await decide_each(hearing.inquiry, version, task, sources, ask, "claim", claims, options)
    if choices[0].option == _NO_CLAIM:
        return Decision(status="passed", score=1, reason="The answer makes no claim.")
    parts = list(map(_part, claims, choices))
    at_best = add_up(parts, check.threshold, "claims not supported")
    statuses = [part.status for part in parts]
    if at_best.status == "passed" and not reaches(statuses.count("passed") / len(parts), check.threshold):
        raise Undecided(f"{statuses.count('undecided')} of {len(parts)} claims are in no known source. {doubt}", parts)
    return at_best.model_copy(update={"score": statuses.count("passed") / len(parts)})


def _doubt_about_sources(hearing: JudgedHearing) -> str | None:
    """What to do about it, if the agent may have had sources that are not reported."""
    for turn in hearing.judged:
        if unfound := turn.unfound.get("context") or turn.unfound.get("tool_calls"):
            return unfound.reason
    return None if has_sources(hearing.thread) or all(map(_used_no_source, hearing.judged)) else _REPORT_SOURCES


def _used_no_source(turn: TranscriptTurn) -> bool:
    """It says that it retrieved nothing, or its set-up is known and it called no tool."""
    if turn.context is not None:
        return not turn.tool_calls
    return turn.tool_calls == [] and bool(turn.instructions or turn.tools)


def _has_some_source(hearing: JudgedHearing) -> bool:
    """Whether what is reported may be all that the answer rests on, so that asking the judge is worth it."""
    if has_sources(hearing.thread):
        return True
    if any(turn.tool_calls or "context" in turn.unfound for turn in hearing.judged):
        return False
    return len(hearing.thread) > 1 or any(turn.instructions or turn.tool_calls == [] for turn in hearing.judged)


def _part(claim: str, choice: Choice) -> Part:
    shown = fit_to_store(claim, _MOST_SHOWN_CHARACTERS)
    if choice.option == _UNKNOWN:
        return Part(text=shown, status="undecided", reason=choice.reason or None)
    return part_of(shown, choice)


async def _claims(hearing: JudgedHearing) -> list[str]:
    """The sources are kept from the judge here, or it would take its claims from them."""
    # A bound that fits the answer stops a small model that has begun to repeat itself.
    most = min(2 + len(hearing.answer) // _CHARACTERS_IN_A_CLAIM, MOST_TEXTS)
    ask = "List all the claims that the assistant makes, and none of the user's."
    question = pose(f"claims/{VERSION}", _SPLITTING, hearing.dialogue, ask, list_of("claims", least=0, most=most))
    claims = await hearing.inquiry.ask(question)
    if len(claims) == MOST_TEXTS:
        raise Undecided(f"The answer is too long for the judge: it makes {MOST_TEXTS} claims or more.")
    distinct = list(dict.fromkeys(claims))
    # A provider that enforces the bound may have cut the list there, so what it left out is checked in one piece.
    return [*distinct, hearing.answer] if len(distinct) == most else distinct
