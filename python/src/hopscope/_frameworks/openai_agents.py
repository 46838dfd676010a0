"""OpenInference listens to the SDK's own tracing, which programs switch off or replace to stop its upload to OpenAI.

Our processor hears each run all the same. The program's processors hear what they would without it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from functools import wraps
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .layer import Layer, is_agent_span
from .nesting import NestingTracer
from .own_tracing import writes_spans

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import ReadableSpan

#: Our processor, until the program starts an instrumentor of its own.
_ours: list[Any] = []
#: Whether the program has switched tracing off for the run that is under way.
_is_untraced_run = ContextVar("hopscope.openai_agents.is_untraced_run", default=False)


def _listeners() -> list[Any]:
    provider = import_module("agents.tracing").get_trace_provider()
    theirs = getattr(getattr(provider, "_multi_processor", None), "_processors", ())
    return [] if any(map(writes_spans, (provider, *theirs))) else _ours


def _always_heard(create: Callable[..., Any]) -> Callable[..., Any]:
    """A trace or a span keeps the processors of the provider that made it, so a copy of the provider makes it."""

    @wraps(create)
    def create_with_ours(provider: Any, *args: Any, **kwargs: Any) -> Any:
        if not (ours := _listeners()):
            return create(provider, *args, **kwargs)
        twin = copy(provider)
        twin._multi_processor = type(provider._multi_processor)()
        getattr(twin, "_refresh_disabled_flag", bool)()
        theirs = () if twin._disabled or _is_untraced_run.get() else provider._multi_processor._processors
        twin.set_disabled(False)
        twin.set_processors([*theirs, *ours])
        return create(twin, *args, **kwargs)

    return create_with_ours


@contextmanager
def _traced_for_us(options: dict[str, Any]) -> Iterator[None]:
    """With `tracing_disabled` in its settings, a run would not even ask for its spans."""
    config = copy(options.get("run_config"))
    settings = config if isinstance(config, dict) else getattr(config, "__dict__", {})
    is_untraced = bool(settings.get("tracing_disabled") and _listeners())
    if is_untraced:
        settings["tracing_disabled"], options["run_config"] = False, config
    token = _is_untraced_run.set(is_untraced or _is_untraced_run.get())
    try:
        yield
    finally:
        _is_untraced_run.reset(token)


def _hear_untraced_runs(runner: Any) -> None:
    run, run_streamed = runner.run, runner.run_streamed

    @wraps(run)
    async def run_traced(*args: Any, **options: Any) -> Any:
        with _traced_for_us(options):
            return await run(*args, **options)

    @wraps(run_streamed)
    def stream_traced(*args: Any, **options: Any) -> Any:
        with _traced_for_us(options):
            return run_streamed(*args, **options)

    runner.run, runner.run_streamed = run_traced, stream_traced


def _hear_resumed_runs(resumed: Any) -> None:
    """The SDK announces no trace for a run that goes on after an approval, and OpenInference would drop its spans."""
    start, finish = resumed.start, resumed.finish

    @wraps(start)
    def start_and_tell(trace: Any, *args: Any, **kwargs: Any) -> None:
        for processor in () if trace._started else _listeners():
            processor.on_trace_start(trace)
        start(trace, *args, **kwargs)

    @wraps(finish)
    def finish_and_tell(trace: Any, *args: Any, **kwargs: Any) -> None:
        finish(trace, *args, **kwargs)
        for processor in _ours:
            processor.on_trace_end(trace)

    resumed.start, resumed.finish = start_and_tell, finish_and_tell


def _switch_on() -> None:
    tracing = import_module("agents.tracing")
    instrumentor = import_module("openinference.instrumentation.openai_agents").OpenAIAgentsInstrumentor()
    instrumentor._processor._tracer = NestingTracer(instrumentor._processor._tracer)
    _ours.append(instrumentor._processor)
    # The instrumentor has put its processor in the place of all others. They come back, except for the upload.
    upload = tracing.processors.default_processor()
    tracing.set_trace_processors([each for each in instrumentor._displaced_processors if each is not upload])
    provider = tracing.provider.DefaultTraceProvider
    provider.create_trace, provider.create_span = _always_heard(provider.create_trace), _always_heard(provider.create_span)
    _hear_untraced_runs(import_module("agents.run").AgentRunner)
    if resumed := getattr(tracing.traces, "ReattachedTrace", None):
        _hear_resumed_runs(resumed)


def _agent_in(span: "ReadableSpan") -> str | None:
    """The span of a whole trace is typed as an agent's too."""
    trace = is_agent_span(span, "openai_agents") and import_module("agents").get_current_trace()
    return span.name if trace and trace.name != span.name else None


LAYER = Layer(
    name="The OpenAI Agents SDK",
    package="openai-agents",
    module="agents",
    instrumentor=("openai_agents", "OpenAIAgentsInstrumentor"),
    switch_on=_switch_on,
    switch_off=_ours.clear,
    agent_in=_agent_in,
    covers=("agents.models.", "agents.extensions.models."),
)
