"""The version of an evaluation that a page is about, and where an edit of it goes."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Annotated, Any, Literal, NoReturn

from fastapi import Depends, Response

from runjury_base.problems import Refused, not_found
from runjury_client.api import Api, read
from runjury_console.forms.form import Form
from runjury_console.forms.merging import EditMerge
from runjury_console.web.closed_drafts import successor
from runjury_console.web.context import PageContext, SignedIn
from runjury_console.web.links import url
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.evaluations.evaluations import DraftSummary, EvaluationVersion
from runjury_kit.transport import Reply

_OVERRULES = "_overrules"
"""Where a form keeps the version whose change its author was warned of."""


@dataclass
class SelectedEvaluation:
    ctx: PageContext
    api: Api
    shown: EvaluationVersion
    newest: EvaluationVersion
    drafts: list[DraftSummary]
    saved_instead_at: str | None = None
    """Where an editor is sent again, if its part is gone."""

    @property
    def base(self) -> EvaluationVersion:
        """The version that an edit changes."""
        return self.shown if self.shown.draft else self.newest

    @property
    def is_newest(self) -> bool:
        return self.shown.version == self.newest.version

    @property
    def locked(self) -> bool:
        """An older version is only read. One that was overtaken while it was edited keeps what was typed."""
        return not (self.is_newest or self.shown.draft or self.ctx.request.method == "POST")

    @property
    def editable(self) -> bool:
        return self.ctx.admin and not self.locked

    @property
    def case_count(self) -> int:
        return self.shown.test_set.case_count if self.shown.test_set else 0

    @property
    def is_empty(self) -> bool:
        return _is_empty(self.shown)

    @property
    def target(self) -> dict[str, int]:
        """The query of an edit that fits whatever else was saved meanwhile, as an addition does."""
        return {"draft": self.shown.version} if self.shown.draft else {}

    @property
    def exact_target(self) -> dict[str, int]:
        """The query of an edit that was fitted to `base`, and is refused if anything is saved before it arrives."""
        return self.target or {"based_on": self.newest.version}

    def editor(self, stored: Form) -> Form:
        """The form that was sent, or else `stored`. Either carries what its author first saw, for `merged`."""
        form = self.ctx.form_or(stored)
        if form.read is None:
            form.read = deepcopy(stored.data)
        return form

    def merged(self, form: Form, mine: dict[str, Any], latest: dict[str, Any], clash: str) -> dict[str, Any]:
        """The edit with what others have saved. If they changed the same field, it is refused once with `clash`."""
        merge = EditMerge()
        document: dict[str, Any] = merge.of(*map(_without_form_state, (form.read or {}, mine, latest)))
        if merge.clashed:
            self.warn_once(form, clash)
        return document

    def warn_once(self, form: Form, clash: str) -> None:
        if form.data.get(_OVERRULES) != self.base.version:
            form.data[_OVERRULES] = self.base.version
            raise Refused(409, f"Somebody saved meanwhile. {clash} Save again to put yours in its place.")

    def refuse_as_removed(self, form: Form, part: Literal["case", "scenario"]) -> NoReturn:
        form.data.pop(_OVERRULES, None)
        self.saved_instead_at = self.action("new", part, version=self.base.version)
        raise Refused(409, f"Somebody removed or replaced this {part} meanwhile. Save again to add yours as a new one.")

    @property
    def saved_at(self) -> str:
        """Where an editor is sent."""
        return self.saved_instead_at or self.ctx.here(version=self.shown.version, id=self.shown.id)

    def url(self, *path: str | int, **query: object) -> str:
        version = None if self.is_newest else self.shown.version
        return url("evaluations", self.newest.identifier, *path, **{"version": version, **query})

    def action(self, *path: str | int, **query: object) -> str:
        """Where a change is sent. It names the version and the id, since either name may pass on meanwhile."""
        return self.url(*path, **{"version": self.shown.version, "id": self.shown.id, **query})

    def page(self, template: str, /, **context: object) -> Response:
        return self.ctx.page(f"evaluations/{template}.html", selected=self, evaluation=self.shown, **context)

    def after(self, reply: Reply, notice: str, *path: str, **query: object) -> Response:
        """Leads to a page of the version that an edit made."""
        saved = read(reply, EvaluationVersion)
        version = saved.version if saved.draft else None
        return self.ctx.redirect(url("evaluations", saved.identifier, *path, version=version, **query), notice)

    async def agents(self, names: Sequence[str] | None = None) -> list[AgentVersion]:
        names = self.shown.agents if names is None else names
        found = [await self.ctx.api.at("agents", name).find(AgentVersion) for name in names]
        return [agent for agent in found if agent]


def _without_form_state(document: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in document.items() if not key.startswith("_")}


async def has_nothing_to_run(ctx: PageContext, evaluation: str, version: int) -> bool:
    """For a Run button in a list, whose rows do not say. Only an admin has one."""
    if not ctx.admin:
        return False
    found = await ctx.api.at("evaluations", evaluation, "versions", version).find(EvaluationVersion)
    return found is not None and _is_empty(found)


def _is_empty(evaluation: EvaluationVersion) -> bool:
    return not evaluation.scenarios and not (evaluation.test_set and evaluation.test_set.case_count)


async def _select(ctx: SignedIn, evaluation: str, version: int | None = None, id: str = "") -> SelectedEvaluation:
    if (newest := await ctx.api.at("evaluations", id or evaluation).find(EvaluationVersion)) is None:
        raise not_found("evaluation", evaluation)
    shown = newest
    api = ctx.api.at("evaluations", newest.identifier)
    drafts = await api.at("drafts").every(DraftSummary)
    if version is not None and version != newest.version:
        found = await api.at("versions", version).find(EvaluationVersion)
        number = version if found else successor(ctx, version, drafts, newest.version)
        shown = found or await api.at("versions", number).get(EvaluationVersion)
    return SelectedEvaluation(ctx, api, shown, newest, drafts)


EvaluationInPath = Annotated[SelectedEvaluation, Depends(_select)]
