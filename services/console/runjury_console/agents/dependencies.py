"""The version of an agent that a page is about, and how an edit of it is saved."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Response

from runjury_base.problems import Refused, not_found
from runjury_client.api import Api
from runjury_console.forms.form import Form
from runjury_console.web.closed_drafts import successor
from runjury_console.web.context import PageContext, SignedIn
from runjury_console.web.links import url
from runjury_console.web.wording import explained
from runjury_contracts.agents.agents import AgentSpec, AgentVersion
from runjury_contracts.evaluations.evaluations import DraftSummary
from runjury_contracts.live.rollouts import Rollout


@dataclass(frozen=True)
class SelectedAgent:
    ctx: PageContext
    api: Api
    shown: AgentVersion
    newest: AgentVersion | None
    """The newest published one. None while there are only drafts."""
    drafts: list[DraftSummary]
    rollout: Rollout | None
    """The one that is under way."""

    @property
    def is_newest(self) -> bool:
        return self.newest is not None and self.newest.version == self.shown.version

    @property
    def reference(self) -> str:
        return f"{self.shown.identifier}@{self.shown.version}"

    def url(self, *path: str | int, **query: object) -> str:
        """Of a page about the same version."""
        version = None if self.is_newest else self.shown.version
        return url("agents", self.shown.identifier, *path, **{"version": version, **query})

    def page(self, template: str, /, **context: object) -> Response:
        return self.ctx.page(f"agents/{template}.html", selected=self, agent=self.shown, **context)

    def as_form(self) -> Form:
        return Form.of(self.shown, AgentSpec)

    def editing(self, stored: Form) -> Form:
        return self.ctx.editing(stored, only=["description"])

    async def save(self, document: dict[str, Any], intent: str) -> Response:
        """`intent` is `publish`, `draft`, or the page to take the draft to."""
        if intent == "publish" and self.is_newest:
            saved = await self.api.call("PUT", AgentVersion, document)
            changed = saved.version != self.shown.version
            return self.ctx.redirect(self.url(), f"Version {saved.version} is live." if changed else "Saved.")
        draft = await self._save_draft(document)
        if intent != "publish":
            page = [intent] if intent in ("backtest", "try") else []
            return self.ctx.redirect(self.url(*page, version=draft.version), f"Saved as draft {draft.version}.")
        try:
            return await self.publish(draft.version)
        except Refused as clash:
            notice = f"Saved as draft {draft.version}. {explained(clash.problem)}"
            return self.ctx.redirect(self.url(version=draft.version), notice, "warn")

    async def publish(self, draft: int) -> Response:
        published = await self.api.at("drafts", draft, "publish").call("POST", AgentVersion)
        return self.ctx.redirect(self.url(version=None), f"Version {published.version} is live.")

    async def _save_draft(self, document: dict[str, Any]) -> AgentVersion:
        if self.shown.draft:
            return await self.api.at("drafts", self.shown.version).call("PUT", AgentVersion, document)
        # An old version that is opened on purpose is a rollback. One that was overtaken while it was edited is merged.
        base = self.ctx.request.query_params.get("based_on", self.shown.version)
        return await self.api.at("drafts").call("POST", AgentVersion, document, based_on=base)

    @property
    def saved_at(self) -> str:
        """Where an editor is sent, which names its version, since a newer one may come meanwhile."""
        base = self.newest.version if self.newest and not self.shown.draft else None
        based_on = self.ctx.request.query_params.get("based_on", base)
        return self.ctx.here(version=self.shown.version, based_on=based_on)


async def _select(ctx: SignedIn, agent: str, version: int | None = None) -> SelectedAgent:
    api = ctx.api.at("agents", agent)
    newest = await api.find(AgentVersion)
    drafts = await api.at("drafts").every(DraftSummary)
    if newest and newest.draft:
        newest = None
    rollouts = (await api.at("rollouts").page(Rollout, limit=1)).items
    rollout = next((one for one in rollouts if one.status == "under_way"), None)
    if newest and version in (None, newest.version):
        return SelectedAgent(ctx, api, newest, newest, drafts, rollout)
    if version is None and not drafts:
        raise not_found("agent", agent)
    live = newest.version if newest else None
    number = drafts[0].version if version is None else version
    if (shown := await api.at("versions", number).find(AgentVersion)) is None:
        shown = await api.at("versions", successor(ctx, number, drafts, live)).get(AgentVersion)
    return SelectedAgent(ctx, api, shown, newest, drafts, rollout)


AgentInPath = Annotated[SelectedAgent, Depends(_select)]
