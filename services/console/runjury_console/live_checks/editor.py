"""The live checks of a form, which has the rest of a version or only them."""

from dataclasses import dataclass
from typing import Any, Self

from runjury_base.problems import FieldError, Refused
from runjury_console.forms.checks import SAMPLE, LiveCheckCard, check_fields
from runjury_console.forms.document import as_json
from runjury_console.forms.form import Form
from runjury_console.web.choices import KnownNames, model_names
from runjury_console.web.context import PageContext
from runjury_console.web.wording import explained, placed
from runjury_contracts.agents.agents import AgentContent
from runjury_contracts.live.trials import Trial

Tried = dict[str, object] | None


@dataclass(frozen=True)
class ChecksEditor:
    """What `agents/live_checks.html` draws."""

    cards: list[LiveCheckCard]
    trials: list[Tried]
    known: KnownNames

    @classmethod
    async def of(cls, ctx: PageContext, form: Form) -> Self:
        cards = _cards(form)
        tools = {name for row in form("tools").rows() if isinstance(name := row("name").value, str)}
        known = KnownNames(await model_names(ctx), sorted(tools))
        return cls(cards, [await tried(ctx, card.check) for card in cards], known)


def with_checks(form: Form, before: AgentContent | None) -> dict[str, Any]:
    """The form's document, without what was typed for checks that it no longer has. Raises Refused."""
    cards = _cards(form)
    stored = before or AgentContent()
    document = form.document()
    document["live_checks"] = [LiveCheckCard(check).to_save() for check in document.get("live_checks", [])]
    if not any(card.reasks for card in cards):
        document["reask_attempts"] = stored.reask_attempts
    if not any(card.refuses for card in cards):
        document["fallback_reply"] = stored.fallback_reply
    return document


def _cards(form: Form) -> list[LiveCheckCard]:
    cards = [LiveCheckCard(row.value) for row in form("live_checks").rows()]
    for card in cards:
        card.check["mode"] = card.mode
    return cards


async def tried(ctx: PageContext, check: dict[str, Any]) -> Tried:
    """What a rule makes of the sample that was typed for it, if one was."""
    if not (text := check.get(SAMPLE)) or not LiveCheckCard(check).uses[SAMPLE]:
        return None
    own = {"kind", *(field.key for field in check_fields(str(check.get("kind"))))}
    rule = {key: value for key, value in as_json(check, with_raw=False).items() if key in own}
    try:
        trial = await ctx.api.at("checks", "try").call("POST", Trial, {"check": rule, "text": text})
    except Refused as refusal:
        errors = [placed(FieldError.at(error.location[1:], error.message)) for error in refusal.problem.errors]
        return {"problem": errors[0] if errors else explained(refusal.problem)}
    return {"problem": None, "text": text, "trial": trial}
