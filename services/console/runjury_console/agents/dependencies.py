"""The version of an agent that a page is about, and how an edit of it is saved."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Depends, Response

from runjury_base.problems import Refused, not_found
from runjury_client.api import Api, read
from runjury_console.agents.differences import differences, lost_checks
from runjury_console.forms.form import Form
from runjury_console.web.clashes import back_to_draft, is_clash, publish_draft
from runjury_console.web.closed_drafts import successor
from runjury_console.web.context import PageContext, SignedIn
from runjury_console.web.links import url
from runjury_console.web.wording import explained
from runjury_contracts.agents.agents import AgentSpec, AgentVersion
from runjury_contracts.agents.models import ModelView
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
    def is_overtaken(self) -> bool:
        """A draft that will be merged when it is published, so that its own content is not what goes live."""
        return any(draft.overtaken for draft in self.drafts if draft.version == self.shown.version)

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
            return self._now_live(await self.api.call("PUT", AgentVersion, document))
        draft = await self._save_draft(document)
        if intent != "publish":
            page = [intent] if intent in ("backtest", "try") else []
            return self.ctx.redirect(self.url(*page, version=draft.version), f"Saved as draft {draft.version}.")
        try:
            return await self.publish(draft.version)
        except Refused as refusal:
            notice = f"Saved as draft {draft.version}. {explained(refusal.problem)}"
            return self.ctx.redirect(self.url(version=draft.version), notice, "warn")

    async def publish(self, draft: int) -> Response:
        try:
            published = read(await publish_draft(self.ctx, self.api, draft), AgentVersion)
        except Refused as refusal:
            if not (is_clash(refusal) and self.newest):
                raise
            return back_to_draft(self.ctx, refusal, self.url(version=draft), self.newest.version)
        return self._now_live(published)

    def _now_live(self, published: AgentVersion) -> Response:
        if self.newest and published.version == self.newest.version:
            return self.ctx.redirect(self.url(version=None), f"Saved. Version {published.version} stays live.")
        notice = f"Version {published.version} is live. {differences(self.newest, published)}".strip()
        is_less_guarded = self.newest and lost_checks(self.newest, published)
        return self.ctx.redirect(self.url(version=None), notice, "warn" if is_less_guarded else "good")

    @property
    def consequences(self) -> str:
        """Of making the version that is shown the live one."""
        return differences(self.newest, self.shown)

    async def model_after_saving(self) -> ModelView | None:
        """The live version's model, if its name or parameters have changed since, as a save then takes those."""
        pinned = self.shown.pinned_model
        model = (
            await self.ctx.api.at("models", pinned.identifier).find(ModelView) if pinned and self.is_newest else None
        )
        return (
            model if pinned and model and (model.name, model.parameters) != (pinned.name, pinned.parameters) else None
        )

    async def _save_draft(self, document: dict[str, Any]) -> AgentVersion:
        if self.shown.draft:
            return await self.api.at("drafts", self.shown.version).call("PUT", AgentVersion, document)
        # An old version that is opened on purpose is a rollback. One that was overtaken while it was edited is merged.
        base = self.ctx.request.query_params.get("based_on", str(self.shown.version))
        restores = None if base == str(self.shown.version) else self.shown.version
        return await self.api.at("drafts").call("POST", AgentVersion, document, based_on=base, restores=restores)

    @property
    def saved_at(self) -> str:
        """Where an editor is sent, which names its version, since a newer one may come meanwhile."""
        based_on: int | str | None = self.newest.version if self.newest and not self.shown.draft else None
        query = self.ctx.request.query_params
        # What was sent for a version that is gone goes over the one that is shown in its place.
        if query.get("version", str(self.shown.version)) == str(self.shown.version):
            based_on = query.get("based_on", based_on)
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
    gone = None
    if newest and number < newest.first_version:
        gone = f"Version {number} was that of a deleted agent with the same identifier."
    if (shown := await api.at("versions", number).find(AgentVersion)) is None:
        shown = await api.at("versions", successor(ctx, number, drafts, live, gone)).get(AgentVersion)
    return SelectedAgent(ctx, api, shown, newest, drafts, rollout)


AgentInPath = Annotated[SelectedAgent, Depends(_select)]
