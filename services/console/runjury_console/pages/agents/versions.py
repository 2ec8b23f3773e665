"""An agent's versions and drafts, and what differs between two of them."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

from fastapi import Response

from runjury_console.pages.agents.opened import TheAgent
from runjury_console.pages.choices import actor_names
from runjury_console.web.formats import as_json, sentence
from runjury_console.web.routing import Pages
from runjury_console.web.visit import SignedIn
from runjury_contracts.agents.agents import AgentContent, AgentVersion, VersionSummary

router = Pages("agents", prefix="/agents/{agent}")
_PINNED = {"name", "parameters", "router"}
_BY_NAME = {"variables": "Variable", "tools": "Tool", "live_checks": "Live check"}


@router.get("/versions")
async def versions(opened: TheAgent, cursor: str | None = None) -> Response:
    page = await opened.api.at("versions").page(VersionSummary, cursor=cursor)
    return opened.page("versions", page=page, names=await actor_names(opened.visit) if opened.drafts else {})


@router.get("/compare")
async def compare(visit: SignedIn, opened: TheAgent, before: int | None = None, after: int | None = None) -> Response:
    listed = (await opened.api.at("versions").page(VersionSummary, limit=200)).items
    after = after or opened.shown.version
    before = before or next((one.version for one in listed if one.version < after and not one.draft), after)
    old, new = [_parts(await opened.api.at("versions", number).get(AgentVersion)) for number in (before, after)]
    differing = [name for name in new | old if old.get(name) != new.get(name)]
    return opened.page(
        "compare",
        form=visit.filters(before=str(before), after=str(after)),
        options=[(str(one.version), f"{'Draft' if one.draft else 'Version'} {one.version}") for one in listed],
        changes={name: list(_lines(old.get(name, ""), new.get(name, ""))) for name in differing},
    )


@router.post("/publish")
async def publish(opened: TheAgent) -> Response:
    return await opened.publish(opened.shown.version)


@router.post("/discard")
async def discard(visit: SignedIn, opened: TheAgent) -> Response:
    await opened.api.at("drafts", opened.shown.version).send("DELETE")
    left = opened.newest or len(opened.drafts) > 1
    return visit.redirect(opened.url(version=None) if left else "/agents", "The draft is discarded.")


def _parts(agent: AgentVersion) -> dict[str, str]:
    fields, pinned = set(AgentContent.model_fields), agent.pinned_model
    parts: dict[str, Any] = {"Name and parameters of the model": pinned.model_dump(include=_PINNED)} if pinned else {}
    for name, value in agent.model_dump(mode="json", include=fields, exclude_none=True).items():
        if name in _BY_NAME:
            parts |= {f"{_BY_NAME[name]} {one['name']}": one for one in value}
            parts[f"Order of the {sentence(name).lower()}"] = "\n".join(one["name"] for one in value)
        else:
            parts[sentence(name)] = value
    return {name: value if isinstance(value, str) else as_json(value) for name, value in parts.items()}


def _lines(before: str, after: str) -> Iterator[tuple[str, str]]:
    old, new = before.splitlines(), after.splitlines()
    for verb, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        yield from (("same" if verb == "equal" else "removed", line) for line in old[old_start:old_end])
        if verb != "equal":
            yield from (("added", line) for line in new[new_start:new_end])
