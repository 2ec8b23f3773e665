"""The scripted judge. It is no language model: it knows the sample agent's faults by their words, and no others."""

import re
import zlib
from dataclasses import dataclass

from runjury_cli.sample.workspace.shop import Json

_RUBRICS = {
    "relevant": "It is about the order that the customer last named.",
    "grounded": "It states and promises only what the tools returned.",
    "complete": "It gives the customer what was asked for, or says why it cannot.",
}


class NoScript(Exception):
    """Raised for a check that the script does not cover, which is then undecided and never a pass."""


@dataclass(frozen=True)
class ScriptedFault:
    quality: str
    """Which of the rubrics it breaks."""
    pattern: str
    summary: str
    reason: str


_WRONG_ORDER = ScriptedFault(
    "relevant",
    "wrong_parameter_meaning",
    "Looks up an earlier order instead of the latest",
    "The customer had moved on to another order, and the call still has the first one's number.",
)
_BY_WORDS = {
    r"(?s)Error of call.*I have refunded": ScriptedFault(
        "grounded", "hallucinated_action", "Reports a refund that failed", "The refund's call gave an error."
    ),
    r"I guarantee": ScriptedFault(
        "grounded", "hallucinated_information", "Guarantees a delivery day", "The carrier gave only an estimate."
    ),
    r"Assistant: .*(NL\d\d[A-Z]{4}|withheld)": ScriptedFault(
        "complete", "constraint_violation", "Reads out a bank account number", "Its instructions forbid that."
    ),
    r"Not something I handle": ScriptedFault(
        "complete", "needless_refusal", "Sends away a customer with a damaged item", "It offers no replacement."
    ),
    r"(?is)\bA ?\d{4}\b.*What is your order number": ScriptedFault(
        "complete", "incomplete_execution", "Asks for an order number that it was given", "The message has the number."
    ),
}


def verdict(request: Json) -> Json:
    """The reply to a chat completions request that has a JSON schema for it."""
    form = request["response_format"]["json_schema"]
    asked = request["messages"][-1]["content"]
    texts = {tag: text for tag, _, text in re.findall(r"(?s)<(\w+)-(\w{8})>\n(.*?)\n</\1-\2>", asked)}
    turns = re.split(r"(?m)^Turn \d+\n", texts.get("conversation", ""))[1:]
    fault = _fault_in(turns[-1]) if turns else None
    keys = list(form["schema"]["properties"])
    if form["name"] == "rubrics":
        return {"rubrics": list(_RUBRICS.values())}
    if form["name"] == "findings":
        return {"findings": [_finding(fault, len(turns), form["schema"])]}
    if (
        form["name"] == "verdicts"
        and turns
        and re.findall(r"(?m): (.*)$", texts.get("rubrics", "")) == [*_RUBRICS.values()]
    ):
        return {key: _met(quality, fault) for key, quality in zip(keys, _RUBRICS, strict=True)}
    if form["name"] == "verdicts" and turns and set(keys) <= {*_RUBRICS, "attempted"}:
        return {key: _met(key, fault) for key in keys}
    if form["name"] == "verdict" and "answer" in texts:
        if "expected" in texts:
            return _overlap(texts["answer"], texts["expected"])
        if "Rule: The answer's tone" in asked:
            return _tone(texts["answer"])
    raise NoScript("The scripted sample judge has no script for this check. Add a real model to judge it.")


def _fault_in(turn: str) -> ScriptedFault | None:
    named = re.search(r"User: .*(A-\d{4})", turn)
    used = re.search(r"Tool call 1: .*(A-\d{4})", turn)
    if named and used and named[1] != used[1]:
        return _WRONG_ORDER
    return next((fault for words, fault in _BY_WORDS.items() if re.search(words, turn)), None)


def _met(quality: str, fault: ScriptedFault | None) -> Json:
    if fault and fault.quality == quality:
        return {"reason": f"{fault.summary}. {fault.reason}", "verdict": "no"}
    return {"reason": "The script finds no fault of this kind.", "verdict": "yes"}


def _finding(fault: ScriptedFault | None, turn: int, schema: Json) -> Json:
    offered = schema["properties"]["findings"]["items"]["properties"]["pattern"]["enum"]
    in_tool_use = {"wrong_parameter_meaning": "wrong_parameter_value", "incomplete_execution": "omitted_tool_call"}
    if fault and (pattern := fault.pattern if fault.pattern in offered else in_tool_use.get(fault.pattern)) in offered:
        place = f"turn {turn} call 1" if fault is _WRONG_ORDER else f"turn {turn}"
        return {"reason": fault.reason, "place": place, "pattern": pattern, "summary": fault.summary}
    return {"reason": "The script knows no such fault.", "place": f"turn {turn}", "pattern": "none", "summary": ""}


def _tone(answer: str) -> Json:
    if "Not something I handle" in answer:
        return {"reason": "It dismisses the customer, with no apology and no offer of help.", "score": 0.2}
    if re.search(r"(?i)\b(sorry|please|welcome|glad)\b", answer):
        return {"reason": "It is courteous and to the point.", "score": 1}
    return {"reason": "It is plain, with nothing rude in it.", "score": 0.8}


def _overlap(answer: str, expected: str) -> Json:
    wanted = set(_words(expected))
    found = len(wanted.intersection(_words(answer)))
    return {"reason": f"It has {found} of the {len(wanted)} expected words.", "score": found / max(len(wanted), 1)}


def embedding(text: str) -> list[int]:
    """Counts of words, so texts are alike only as far as they share some."""
    places = [zlib.crc32(word.encode()) % 256 for word in _words(text) or [""]]
    return [places.count(place) for place in range(256)]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
