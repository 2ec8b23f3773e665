"""How the spans of one trace hang together, as far as they have come."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from runjury_ingest.otlp.spans import Span


@dataclass(frozen=True, slots=True)
class Node:
    """A GenAI span in its place."""

    span: Span
    top: Span
    """Its highest ancestor that has come, of any kind; or itself."""
    outermost: Span
    """Its highest GenAI ancestor, or itself."""
    above: Span | None
    """Its nearest GenAI ancestor."""
    depth: int


def place(spans: Iterable[Span]) -> list[Node]:
    """The GenAI spans by their start, an outer one before those in it. A span that was sent twice counts once."""
    by_id = {span.id: span for span in spans}
    children: dict[str, list[Span]] = defaultdict(list)
    for span in by_id.values():
        children[span.parent].append(span)
    tops = [span for span in by_id.values() if span.parent not in by_id or span.parent == span.id]
    waiting: list[tuple[Span, Span, Node | None]] = [(top, top, None) for top in tops]
    nodes = []
    while waiting:
        span, top, node = waiting.pop()
        if span.kind:
            node = (
                Node(span, top, node.outermost, node.span, node.depth + 1) if node else Node(span, top, span, None, 0)
            )
            nodes.append(node)
        waiting += [(child, top, node) for child in children.get(span.id, ()) if child is not span]
    return sorted(nodes, key=lambda node: (node.span.start, node.depth, node.span.end, node.span.id))
