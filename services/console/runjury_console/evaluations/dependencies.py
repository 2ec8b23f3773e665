"""The version of an evaluation that a page is about, and where an edit of it goes."""

from dataclasses import dataclass
from typing import Annotated, Literal, NoReturn

from fastapi import Depends, Response

from runjury_base.problems import Refused
from runjury_client.api import Api, read
from runjury_console.web.closed_drafts import successor
from runjury_console.web.context import PageContext, SignedIn
from runjury_console.web.links import url
from runjury_contracts.agents.agents import AgentVersion
from runjury_contracts.evaluations.evaluations import DraftSummary, EvaluationVersion
from runjury_kit.transport import Reply


@dataclass
class SelectedEvaluation:
    ctx: PageContext
    api: Api
    shown: EvaluationVersion
    newest: EvaluationVersion
    drafts: list[DraftSummary]
    warned: bool = False
    """Whether a save was refused because somebody else had changed the same part."""
    saved_instead_at: str | None = None
    """Where it is sent again then, if the part has moved or is gone."""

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
        """The query of an edit that is refused if anything was."""
        return self.target or {"based_on": self.shown.version}

    def target_unless(self, clash: str | None) -> dict[str, int]:
        """The query of an edit of one part. `clash` says how that part differs in the newest version, if it does."""
        if clash and not self.shown.draft and not self.is_newest:
            self.warned = True
            raise Refused(409, f"Somebody saved meanwhile. {clash} Save again to put yours in its place.")
        return self.target or {"based_on": self.newest.version}

    def refuse_as_removed(self, part: Literal["case", "scenario"]) -> NoReturn:
        self.warned = True
        self.saved_instead_at = self.url("new", part, version=self.newest.version)
        raise Refused(409, f"Somebody removed or replaced this {part} meanwhile. Save again to add yours as a new one.")

    @property
    def saved_at(self) -> str:
        """Where an editor is sent."""
        if self.warned and self.saved_instead_at:
            return self.saved_instead_at
        return self.ctx.here(version=(self.newest if self.warned else self.shown).version)

    def url(self, *path: str | int, **query: object) -> str:
        version = None if self.is_newest else self.shown.version
        return url("evaluations", self.newest.identifier, *path, **{"version": version, **query})

    def pinned(self, *path: str | int) -> str:
        """Where a change is sent, which names its version, since a newer one may come meanwhile."""
        return self.url(*path, version=self.shown.version)

    def page(self, template: str, /, **context: object) -> Response:
        return self.ctx.page(f"evaluations/{template}.html", selected=self, evaluation=self.shown, **context)

    def after(self, reply: Reply, notice: str, *path: str, **query: object) -> Response:
        """Leads to a page of the version that an edit made."""
        saved = read(reply, EvaluationVersion)
        version = saved.version if saved.draft else None
        return self.ctx.redirect(url("evaluations", saved.identifier, *path, version=version, **query), notice)

    async def agents(self) -> list[AgentVersion]:
        found = [await self.ctx.api.at("agents", name).find(AgentVersion) for name in self.shown.agents]
        return [agent for agent in found if agent]


async def has_nothing_to_run(ctx: PageContext, evaluation: str, version: int) -> bool:
    """For a Run button in a list, whose rows do not say. Only an admin has one."""
    if not ctx.admin:
        return False
    found = await ctx.api.at("evaluations", evaluation, "versions", version).find(EvaluationVersion)
    return found is not None and _is_empty(found)


def _is_empty(evaluation: EvaluationVersion) -> bool:
    return not evaluation.scenarios and not (evaluation.test_set and evaluation.test_set.case_count)


async def _select(ctx: SignedIn, evaluation: str, version: int | None = None) -> SelectedEvaluation:
    api = ctx.api.at("evaluations", evaluation)
    shown = newest = await api.get(EvaluationVersion)
    drafts = await api.at("drafts").every(DraftSummary)
    if version is not None and version != newest.version:
        found = await api.at("versions", version).find(EvaluationVersion)
        number = version if found else successor(ctx, version, drafts, newest.version)
        shown = found or await api.at("versions", number).get(EvaluationVersion)
    return SelectedEvaluation(ctx, api, shown, newest, drafts)


EvaluationInPath = Annotated[SelectedEvaluation, Depends(_select)]
