"""The frameworks, the versions that are run, and what each one's traces do not hold."""

from dataclasses import dataclass

_OTEL = ("opentelemetry-sdk==1.46.2", "opentelemetry-exporter-otlp-proto-http==1.46.2")
_EARLIER_OTEL = ("opentelemetry-sdk==1.45.2", "opentelemetry-exporter-otlp-proto-http==1.45.2")
_OPENAI = "openai==3.77.0"
_OPENAI_V2 = ("opentelemetry-instrumentation-openai-v2==2.4b0", "opentelemetry-util-genai==0.4b0", "httpx==0.28.1")
_NODE = ("@opentelemetry/sdk-node@0.302.0", "@opentelemetry/exporter-trace-otlp-proto@0.302.0", "zod@4.6.7")


def _openinference(*packages):
    own = (f"openinference-instrumentation-{package}" for package in packages)
    return (*own, "openinference-instrumentation==0.1.86", *_OTEL)


@dataclass(frozen=True)
class Framework:
    name: str
    """Its program is `programs/on_NAME`, and its recording `recordings/NAME.jsonl`."""
    packages: tuple[str, ...]
    environment: str | None = None
    """That of another framework, if it shares one."""
    is_node: bool = False
    lacks: tuple[str, ...] = ()
    """What its instrumentation does not record."""


_AGENTS = ("openai-agents==0.30.0", _OPENAI, *_openinference("openai-agents==2.6.0"))
_PYDANTIC_AI = ("pydantic-ai-slim[openai]==2.85.0", _OPENAI, *_OPENAI_V2, *_openinference("openai==0.1.81"))
_LANGGRAPH = ("langgraph==1.3.6", "langchain==1.7.1", "langchain-core==1.9.8", "langchain-openai==1.8.11")
_LLAMA_INDEX = ("llama-index-core==0.14.26", "llama-index-llms-openai==0.9.1", "llama-index-workflows==2.26.1")
_ANTHROPIC = ("anthropic==2.25.0", "opentelemetry-instrumentation-anthropic==0.62.4")
_ANTHROPIC += _openinference("anthropic==3.1.0")
_ADK = ("google-adk==2.17.1", "google-genai==3.12.0", *_EARLIER_OTEL)
_CREWAI = ("crewai==1.15.44", "openai==2.54.0", *_openinference("crewai==1.1.21", "openai==0.1.81"))
_AGENTS_OPENLLMETRY = (*_AGENTS[:2], "opentelemetry-instrumentation-openai-agents==0.62.4", *_OTEL)
_CLAUDE = ("claude-agent-sdk==0.2.205", *_openinference("claude-agent-sdk==0.1.22"))

FRAMEWORKS = [
    Framework("openai_agents", _AGENTS),
    Framework("openai_agents_in_one_trace", _AGENTS, "openai_agents"),
    Framework("pydantic_ai", _PYDANTIC_AI),
    Framework("three_instrumentations", _PYDANTIC_AI, "pydantic_ai"),
    Framework("langgraph", (*_LANGGRAPH, _OPENAI, *_openinference("langchain==0.1.90"))),
    Framework("llama_index", (*_LLAMA_INDEX, _OPENAI, *_openinference("llama-index==4.6.1"))),
    Framework("google_adk", _ADK),
    Framework("google_adk_earlier_schema", _ADK, "google_adk"),
    Framework("google_adk_without_content", _ADK, "google_adk", lacks=("content",)),
    Framework("strands", ("strands-agents[openai]==1.72.0", _OPENAI, *_EARLIER_OTEL)),
    # A crew is given no history.
    Framework("crewai", _CREWAI, lacks=("history",)),
    # Its models are called in another process, and its tools' own spans are in traces of their own.
    Framework("claude_agent", _CLAUDE, lacks=("history", "model_calls", "context")),
    Framework("openai", (_OPENAI, *_OPENAI_V2, *_OTEL)),
    Framework("openai_genai", (_OPENAI, "opentelemetry-instrumentation-genai-openai==1.3b0", *_OTEL)),
    Framework("anthropic", _ANTHROPIC),
    Framework("anthropic_openllmetry", _ANTHROPIC, "anthropic"),
    Framework("vercel_ai_6", ("ai@6.0.346", "@ai-sdk/openai@3.0.141", *_NODE), is_node=True),
    Framework("vercel_ai_7", ("ai@7.1.21", "@ai-sdk/openai@4.0.145", "@ai-sdk/otel@1.0.185", *_NODE), is_node=True),
]

_BY_NAME = {framework.name: framework for framework in FRAMEWORKS}
VARIED = [
    *(
        Framework(f"{name}_varied", _BY_NAME[name].packages, name)
        for name in ("openai_agents", "pydantic_ai", "langgraph", "llama_index", "google_adk", "strands")
    ),
    Framework("openai_agents_openllmetry_varied", _AGENTS_OPENLLMETRY, "openai_agents_openllmetry"),
]
"""These play the cases of `variations.py` in place of the story."""

_ALL_PROTOCOLS = (
    *("pydantic-ai-slim[openai,anthropic]==2.85.0", *_LANGGRAPH, "langchain-anthropic==1.9.3"),
    *(_OPENAI, _ANTHROPIC[0]),
)
THROUGH_THE_GATEWAY = [
    _BY_NAME["openai_agents"],
    _BY_NAME["anthropic"],
    Framework("pydantic_ai", _ALL_PROTOCOLS, "all_protocols"),
    Framework("langchain", _ALL_PROTOCOLS, "all_protocols"),
]
"""Their programs are `programs/guarded_NAME.py`, and call a guarded agent."""
