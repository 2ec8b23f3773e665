"""When a trace is whole, and which turns it holds."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from runjury_base.ids import derived_id
from runjury_contracts.turns.turns import Turn
from runjury_ingest.domain import NEWEST, OTLP, turn_time
from runjury_ingest.traces.domain.spans import CONTAINERS, ClosedTrace, Node, Span, place
from runjury_ingest.traces.domain.turns import agent_of, first, is_the_agent_meant, read_turn

Group = tuple[list[Span], list[Node]]
"""A turn's outermost spans, and all of its spans."""


@dataclass(frozen=True)
class Trace:
    organization: str
    id: str
    began_at: datetime
    """When the first of these spans arrived."""
    spans: Sequence[Span]
    judged: ClosedTrace | None = None
    partial: bool = False
    """The spans came from a key that is limited to some agents. Other keys may give turns in the same trace."""


def assemble(trace: Trace, overdue: bool) -> tuple[list[Turn], ClosedTrace | None] | None:
    """The turns of a trace that has gone quiet, or None if more of it is worth waiting for.

    A trace is one turn, unless the same agent is invoked in it again after it has finished, as in a long session.
    """
    nodes = place(trace.spans)
    rooted = any(not span.parent for span in trace.spans)
    heads = _heads(nodes)
    if earlier := trace.judged:
        nodes = [node for node in nodes if node.span.start >= earlier.until]
        heads = [head for head in heads if _begins_another(head.span, earlier)]
    whole = rooted or _is_enclosed(heads, nodes)
    # A tool by itself is a tool server's work, unless the rest of its trace is missing.
    kinds = ("model",) if whole else ("model", "tool")
    if not heads and (earlier or not any(node.outermost.kind in kinds for node in nodes)):
        return ([], earlier) if overdue else None
    # An agent whose parent is still running in the same process may be only a part of the one that is meant.
    outermost = rooted or all(h.top.remote_parent is not False or is_the_agent_meant(h.span) for h in heads)
    if not (overdue or (whole and outermost)):
        return None
    groups = _split(heads, nodes) if heads else [([], nodes)]
    turns = [_turn(trace, *group, further=bool(earlier or i), incomplete=not whole) for i, group in enumerate(groups)]
    return turns, _judged(groups[-1][0][0], max(head.span.end for head in heads)) if heads else ClosedTrace()


def _heads(nodes: Sequence[Node]) -> list[Node]:
    """The outermost agents, workflows and chains, less those in which nobody speaks."""
    speaking = {node.outermost.id for node in nodes if node.span.kind in ("agent", "model")}
    outermost = [node for node in nodes if node.above is None and node.span.kind in CONTAINERS]
    if speaking:
        return [node for node in outermost if node.span.id in speaking]
    return [node for node in outermost if node.span.message is not None or node.span.answer is not None]


def _judged(head: Span, until: int) -> ClosedTrace:
    return ClosedTrace(agent=head.agent if head.kind == "agent" else None, span=head.id, until=until)


def _begins_another(span: Span, earlier: ClosedTrace) -> bool:
    same_agent = span.kind == "agent" and span.agent is not None and span.agent == earlier.agent
    return same_agent and span.start >= earlier.until < span.end and earlier.span not in (span.id, span.parent)


def _is_enclosed(heads: Sequence[Node], nodes: Sequence[Node]) -> bool:
    """With no root: whether an agent's span, or the first span of its process, lasts as long as everything else."""
    closed = [node.top for node in nodes if node.top.remote_parent]
    closed += [head.span for head in heads if head.span.kind in ("agent", "workflow")]
    if not closed:
        return False
    ids = {s.id for s in closed}
    start = min(s.start for s in closed)
    end = max(s.end for s in closed)
    return all(n.top.id in ids or n.outermost.id in ids or start <= n.span.start <= n.span.end <= end for n in nodes)


def _split(heads: Sequence[Node], nodes: Sequence[Node]) -> list[Group]:
    groups: list[Group] = []
    ends: list[int] = []
    group_of: dict[str, int] = {}
    for head in (node.span for node in heads):
        if not groups or _begins_another(head, _judged(groups[-1][0][0], ends[-1])):
            groups.append(([], []))
            ends.append(0)
        groups[-1][0].append(head)
        ends[-1] = max(ends[-1], head.end)
        group_of[head.id] = len(groups) - 1
    starts = [some_heads[0].start for some_heads, _ in groups]
    for node in nodes:
        span = node.span
        at = group_of.get(node.outermost.id, max(0, bisect_right(starts, span.start) - 1))
        # A model that is called before or after the agent, to route or to name the thread, is no part of its turn.
        beside = span is node.outermost and span.kind == "model" and not node.top.parent
        if not beside or starts[at] <= span.start <= ends[at]:
            groups[at][1].append(node)
    return groups


def _turn(trace: Trace, heads: list[Span], nodes: list[Node], further: bool, incomplete: bool) -> Turn:
    spans = [*heads, *(node.span for node in nodes)]
    own = heads[0] if heads else nodes[0].top
    turn_id = derived_id("TRN", trace.organization, OTLP, trace.id, own.id if further or trace.partial else "")
    fields = read_turn(heads, nodes, incomplete)
    agent, version = agent_of(spans)
    return Turn(
        **{**fields, "time": turn_time(fields["time"], trace.began_at)},
        id=turn_id,
        origin="published",
        agent=agent,
        agent_version=version or NEWEST,
        key="",
        thread=first(spans, "thread") or first(trace.spans, "thread") or turn_id,
        user=first(spans, "user") or first(trace.spans, "user"),
        span=f"00-{trace.id}-{own.id}-01",
    )
