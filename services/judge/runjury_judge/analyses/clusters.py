"""Reading an analysis's clusters, as a given key may see them."""

from typing import Any

from sqlalchemy import Connection, Row, Select, func, select

from runjury_base.pages import Page
from runjury_base.problems import not_found
from runjury_contracts.access.callers import Caller
from runjury_contracts.runs.analyses import FOR_ADMINS, Analysis, Cluster, Member, PatternCount, Taxonomy
from runjury_judge.analyses import store
from runjury_judge.analyses.domain.taxonomies import PATTERNS
from runjury_judge.analyses.tables import findings
from runjury_kit.database.pagination import Paging

EXAMPLES = 3

_finding = findings.c


class ClusterReader:
    def __init__(self, connection: Connection, caller: Caller, analysis: str) -> None:
        """Raises Refused if there is no such analysis."""
        self._connection = connection
        self._row = store.get_visible(connection, caller, analysis)
        if self._row.run_id is None:
            caller.require("threads")
        self._may_manage = "manage" in caller.scopes

    def analysis(self) -> Analysis:
        failures = func.count(_finding.failure.distinct()).label("size")
        query = self._select(_finding.taxonomy, _finding.pattern, failures).group_by("taxonomy", "pattern")
        counts = self._connection.execute(query.order_by(failures.desc(), "taxonomy", "pattern")).all()
        clusters = self._connection.scalar(self._select(func.count(_finding.cluster_order.distinct())))
        summary = store.view(self._row)
        kept = self._connection.scalar(self._select(func.count(_finding.failure.distinct()))) or 0
        if summary.status == "completed" and (gone := summary.failures - kept):
            summary.notes.append(f"Of the failures, {gone:,} were erased or have expired, and are in no cluster.")
        return Analysis(
            **dict(summary),
            patterns=[_pattern_count(row.taxonomy, row.pattern, row.size) for row in counts],
            cluster_count=clusters or 0,
            clusters=self.page(Paging()).items,
        )

    def page(self, paging: Paging) -> Page[Cluster]:
        query = self._select(_finding.cluster_order, func.count().label("size")).group_by(_finding.cluster_order)
        return paging.fetch(self._connection, query, [_finding.cluster_order], self._cluster)

    def members(self, cluster: int, paging: Paging) -> Page[Member]:
        query = self._select(_finding.member, _finding.withheld, _finding.member_order)
        page = paging.fetch(
            self._connection, query.filter_by(cluster_order=-cluster), [_finding.member_order], self._member_for_caller
        )
        if not page.items and not paging.cursor:
            raise not_found("cluster", cluster)
        return page

    def _cluster(self, counted: Row[Any]) -> Cluster:
        order = counted.cluster_order
        typical = self._select(findings).filter_by(cluster_order=order).order_by(_finding.member_order.desc())
        readable = typical if self._may_manage else typical.filter_by(withheld=False)
        examples = self._connection.execute(readable.limit(EXAMPLES)).all()
        name = examples[0].summary if examples else FOR_ADMINS
        examples = examples or self._connection.execute(typical.limit(EXAMPLES)).all()
        tools = self._select(_finding.tool).filter_by(cluster_order=order).where(_finding.tool.is_not(None))
        most_blamed = tools.group_by(_finding.tool).order_by(func.count().desc(), _finding.tool).limit(5)
        return Cluster(
            **dict(_pattern_count(examples[0].taxonomy, examples[0].pattern, counted.size)),
            id=-order,
            name=name,
            tools=list(self._connection.scalars(most_blamed)),
            examples=[self._member_for_caller(row) for row in examples],
        )

    def _member_for_caller(self, row: Row[Any]) -> Member:
        member: Member = row.member
        if row.withheld and not self._may_manage:
            return member.model_copy(update={"reason": FOR_ADMINS})
        return member

    def _select(self, *columns: Any) -> Select[Any]:
        """A query over the analysis's findings that are in a cluster."""
        query: Select[Any] = select(*columns).select_from(findings)
        return query.filter_by(analysis_id=self._row.id).where(_finding.cluster_order.is_not(None))


def _pattern_count(taxonomy: Taxonomy, name: str, count: int) -> PatternCount:
    pattern = PATTERNS[taxonomy].get(name)
    described = vars(pattern) if pattern else {}
    return PatternCount.model_validate({**described, "taxonomy": taxonomy, "pattern": name, "count": count})
