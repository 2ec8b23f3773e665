"""How much Runjury accepts. An operator changes a limit with `RUNJURY_` and its name in capitals."""

from pydantic import PositiveInt

from runjury_base.documents import Record

MIB = 1024 * 1024


class Limits(Record):
    max_scenarios: PositiveInt = 32
    """Scenarios in an evaluation."""
    max_steps: PositiveInt = 32
    """Steps in a scenario."""
    max_checks: PositiveInt = 16
    """Checks on a step."""
    max_live_checks: PositiveInt = 16
    """Live checks in an agent version."""
    max_tools: PositiveInt = 1000
    """Tools in an agent version."""
    max_tool_rounds: PositiveInt = 10
    """Times in one turn that a model may call tools."""
    max_judged_characters: PositiveInt = 400_000
    """Characters of a conversation, with its instructions, tools and results, that a judge is sent."""
    max_judged_turns: PositiveInt = 50
    """Earlier turns of a live thread that a judge is shown."""
    max_cases: PositiveInt = 10_000
    """Cases in a test set."""
    max_repeats: PositiveInt = 20
    """Times that a run plays each scenario."""
    max_text_characters: PositiveInt = 200_000
    """Characters in a message or an answer."""
    max_event_bytes: PositiveInt = 4 * MIB
    """Bytes in a turn's event. A step with its checks may take half, and a version's live checks a sixteenth."""
    max_request_events: PositiveInt = 1000
    """Published turns in one request."""
    max_trace_spans: PositiveInt = 10_000
    """Spans that are held of one trace."""
    max_trace_bytes: PositiveInt = 64 * MIB
    """Bytes in the parts of those spans that are read. History that one request repeats counts once."""
    max_body_bytes: PositiveInt = 32 * MIB
    """Bytes in a request body, a file or a model's reply, after decompression."""
    max_depth: PositiveInt = 64
    """Levels of nesting in JSON or YAML."""
    max_pattern_characters: PositiveInt = 1000
    """Characters in a pattern."""
    max_pattern_program: PositiveInt = 10_000
    """Instructions in a compiled pattern."""

    @property
    def most_values(self) -> int:
        """Values in a body or a file. Memory and time go by these, and not by bytes."""
        return max(self.max_body_bytes // 16, 100_000)

    def describe_values(self, unit: str = "values", most: int | None = None) -> str:
        """Words for a refusal, after "has"."""
        limit = self.describe("max_body_bytes", "bytes")
        return f"more than {most or self.most_values:,} {unit}, the most that go with {limit}"

    def describe(self, name: str, unit: str) -> str:
        """Words for a refusal: the limit, and the setting that moves it."""
        return f"the limit of {getattr(self, name):,} {unit} (RUNJURY_{name.upper()})"
