from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import ReadableSpan

#: The attributes in which OpenTelemetry GenAI holds what was said.
CONTENT = (
    "gen_ai.input.messages",
    "gen_ai.output.messages",
    "gen_ai.system_instructions",
    "gen_ai.tool.call.arguments",
    "gen_ai.tool.call.result",
)


def tracer_of(span: "ReadableSpan") -> str:
    return span.instrumentation_scope.name if span.instrumentation_scope else ""


def is_agent_span(span: "ReadableSpan", framework: str) -> bool:
    """Whether OpenInference's instrumentor for this framework has typed the span as an agent's."""
    is_agent = (span.attributes or {}).get("openinference.span.kind") == "AGENT"
    return is_agent and tracer_of(span) == f"openinference.instrumentation.{framework}"


def without_content(span: "ReadableSpan") -> dict[str, Any]:
    return {key: value for key, value in (span.attributes or {}).items() if key not in CONTENT}


@dataclass(frozen=True)
class Layer:
    """The one layer of instrumentation for a framework or a model client. Its module imports neither at the top."""

    name: str
    #: The package that pip installs, and the module whose import shows that the program uses it.
    package: str
    module: str
    #: OpenInference's name for the framework, and its instrumentor's class.
    instrumentor: tuple[str, str] | None = None
    #: What the instrumentor is started with.
    options: Mapping[str, object] = field(default_factory=dict)
    #: Switches on the framework's own tracing, or makes up for what the instrumentor lacks.
    switch_on: Callable[[], None] | None = None
    #: Takes that back when the program instruments the framework itself.
    switch_off: Callable[[], None] | None = None
    #: The layer records the model calls of the modules whose names begin so. The client's span would be a second one.
    covers: tuple[str, ...] = ()
    #: A model client, which frameworks import whether or not the program calls it itself.
    is_client: bool = False
    #: Variables that are set unless the user has set them, such as those that stop the framework's own uploads.
    defaults: Mapping[str, str] = field(default_factory=dict)
    #: The model clients whose layers record the framework's calls, since its own does not.
    clients: tuple[str, ...] = ()
    #: The agent whose turn a span is, where it has no `gen_ai.agent.name`.
    agent_in: Callable[["ReadableSpan"], object] | None = None
    #: Whether a span that is starting is no part of a run, such as one of the framework's usage statistics.
    ignores: Callable[["ReadableSpan"], bool] | None = None
    #: Takes what only we have switched on out of a span's copy for the program. It replaces parts, since the span shares them.
    conceal: Callable[["ReadableSpan"], None] | None = None

    @property
    def instrumentor_module(self) -> str | None:
        return self.instrumentor and f"openinference.instrumentation.{self.instrumentor[0]}"

    @property
    def needs(self) -> tuple[str, ...]:
        names = (*(self.instrumentor or ())[:1], *self.clients)
        return tuple(f"openinference-instrumentation-{name.replace('_', '-')}" for name in names)
