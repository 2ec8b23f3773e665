"""A turn's tool calls, from the spans that ran them and the models that asked for them."""

from collections import defaultdict, deque
from collections.abc import Sequence

from runjury_contracts.turns.turns import ToolCall
from runjury_ingest.otlp.spans import Span


def tool_calls(speakers: Sequence[Span], tools: Sequence[Span]) -> list[ToolCall]:
    """In order. Each call is told once, however many spans show it. Both arguments are in order of their start."""
    asked = [(speakers[0].start, call) for call in speakers[0].earlier_calls or ()] if speakers else []
    results: dict[tuple[str | None, str], object] = {
        (c.id, c.name): c.result for s in speakers for c in s.earlier_calls or () if c.id
    }
    asked += [(span.end, call) for span in speakers for call in span.calls or ()]
    by_id: dict[tuple[str | None, str], deque[int]] = defaultdict(deque)
    by_name: dict[str, deque[int]] = defaultdict(deque)
    for position, (_, call) in enumerate(asked):
        by_id[call.id, call.name].append(position)
        by_name[call.name].append(position)
    unmatched = dict(enumerate(asked))
    made = []
    for span in tools:
        for ran in span.calls or ():
            candidates = by_id.get((ran.id, ran.name)) if ran.id else None
            candidates = candidates or by_name[ran.name]
            while candidates and candidates[0] not in unmatched:
                candidates.popleft()
            made.append((span.start, _merged(ran, unmatched.pop(candidates[0])[1]) if candidates else ran))
    return [
        call.model_copy(update={"result": results.get((call.id, call.name))}) if call.result is None else call
        for _, call in sorted([*unmatched.values(), *made], key=lambda timed: timed[0])
    ]


def _merged(ran: ToolCall, asked: ToolCall) -> ToolCall:
    # Some frameworks record a tool's arguments as Python would print them, and others not at all.
    arguments = (
        ran.arguments if (isinstance(ran.arguments, dict) and ran.arguments) or not asked.arguments else asked.arguments
    )
    result = asked.result if ran.result is None else ran.result
    return ran.model_copy(update={"id": ran.id or asked.id, "arguments": arguments, "result": result})
