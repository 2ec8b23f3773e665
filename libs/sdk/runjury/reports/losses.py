"""The largest clusters of an analysis, for a terminal or a log."""

from rich.console import Console
from rich.text import Text

from runjury.reports.terminal import LabelledLines
from runjury.reports.text import excerpt
from runjury_contracts.runs.analyses import UNCLASSIFIED, Analysis, Cluster, Member
from runjury_contracts.runs.words import count

_MOST_CHARACTERS = 300
_CULPRITS = {"prompt": "The prompt", "tool_configuration": "The tools' configuration", "data": "The data"}


def print_analysis(analysis: Analysis, console: Console | None = None, *, top: int = 3, examples: int = 1) -> None:
    """What goes wrong most, where it happened, and where to look."""
    lines = LabelledLines(console)
    explained = [cluster for cluster in analysis.clusters if cluster.pattern != UNCLASSIFIED]
    lines.end_paragraph(Text(_title(analysis), "bold"))
    for cluster in explained[:top]:
        _add_cluster(lines, cluster, examples)
    unexplained = [cluster for cluster in analysis.clusters if cluster.pattern == UNCLASSIFIED]
    for cluster in unexplained:
        words = f"{count(cluster.count, 'failure')} unclassified. {cluster.examples[0].reason}"
        lines.add("", Text(excerpt(words, _MOST_CHARACTERS), "magenta"))
    notes = [*filter(None, [analysis.reason]), *analysis.notes]
    if (hidden := analysis.cluster_count - len(explained[:top]) - len(unexplained)) > 0:
        notes.insert(0, f"… and {count(hidden, 'smaller cluster')}. `runjury analyse {analysis.id}` shows more.")
    for note in notes:
        lines.add("", excerpt(note, 2 * _MOST_CHARACTERS))
    lines.add("", Text("; ".join([analysis.id, *_usage(analysis)]), "dim"))
    lines.print()


def place_of(member: Member) -> str:
    """Steps and calls count from 1 here, as in the report of a run."""
    places = [member.turn_id]
    if member.step is not None:
        repeat = [f"repeat {member.repeat}"] if (member.repeat or 1) > 1 else []
        places = [excerpt(member.title or "", 100), *repeat, f"step {member.step + 1}"]
    if member.call is not None:
        places.append(f"call {member.call + 1}: {excerpt(f'{member.tool}({member.arguments})', 120)}")
    return ", ".join(places)


def _title(analysis: Analysis) -> str:
    failures = count(analysis.failures, "failure")
    if analysis.since and analysis.until:
        failures += f" of {analysis.agent} from {analysis.since:%Y-%m-%d %H:%M} to {analysis.until:%Y-%m-%d %H:%M %Z}"
    if analysis.status != "completed":
        return f"Loss analysis {analysis.status}: {analysis.examined:,} of {failures} examined"
    return f"Why it fails: {failures} in {count(analysis.cluster_count, 'cluster')}"


def _add_cluster(lines: LabelledLines, cluster: Cluster, examples: int) -> None:
    lines.add(f"{cluster.count:,}x", Text(excerpt(cluster.name, _MOST_CHARACTERS), "bold"), "bold red")
    tools = f", at {', '.join(cluster.tools)}" if cluster.tools else ""
    details = [
        ("pattern", f"{cluster.pattern} ({cluster.taxonomy}, {(cluster.category or '').lower()}){tools}"),
        ("look at", f"{_CULPRITS[cluster.look_at or 'prompt']}. {cluster.advice}"),
    ]
    for member in cluster.examples[:examples]:
        details += [("example", place_of(member)), ("", member.reason)]
    for label, text in details:
        lines.add(f"  {label}", excerpt(text, _MOST_CHARACTERS), "dim")
    lines.end_paragraph()


def _usage(analysis: Analysis) -> list[str]:
    return [
        f"{who} {(usage.input_tokens or 0) + (usage.output_tokens or 0):,} tokens"
        + ("" if usage.cost is None else f", cost {usage.cost:.4f}")
        for who, usage in (("judge", analysis.judge_usage), ("embeddings", analysis.embedding_usage))
        if usage.input_tokens or usage.output_tokens
    ]
