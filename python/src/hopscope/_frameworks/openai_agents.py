"""OpenInference listens to the SDK's own tracing, which programs switch off or replace to stop its upload to OpenAI.

Our processor hears each run all the same. The program's processors hear what they would without it.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from functools import wraps
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .._names import RECORD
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


def _root_of(trace: Any) -> Any:
    return trace and _ours and getattr(_ours[0], "_root_spans", {}).get(trace.trace_id)


def _mark_pauses(steps: Any) -> None:
    """No span tells that a run waits for an approval. A program may go on in the same trace, so the last step decides."""
    create = steps.SingleStepResult.__init__

    @wraps(create)
    def create_and_mark(step: Any, *args: Any, **kwargs: Any) -> None:
        create(step, *args, **kwargs)
        is_paused = isinstance(step.next_step, steps.NextStepInterruption)
        root = _root_of(import_module("agents").get_current_trace())
        if root and (is_paused or RECORD["stopReason"] in getattr(root, "attributes", ())):
            root.set_attribute(RECORD["stopReason"], "paused" if is_paused else "completed")

    steps.SingleStepResult.__init__ = create_and_mark


def _mark_failures(manager: Any) -> None:
    """Older releases put a model's error on its span alone, though it has ended the run."""
    leave = manager.__exit__

    @wraps(leave)
    def mark_and_leave(run: Any, kind: Any, error: Any, stack: Any) -> Any:
        if isinstance(error, Exception) and (root := _root_of(run.trace)):
            root.set_attribute(RECORD["stopReason"], "error")
        return leave(run, kind, error, stack)

    manager.__exit__ = mark_and_leave


def _switch_on() -> None:
    tracing = import_module("agents.tracing")
    # The instrumentor has just added its processor to the program's. It is taken out again, as is the upload.
    *theirs, ours = tracing.get_trace_provider()._multi_processor._processors
    tracing.set_trace_processors([each for each in theirs if each is not tracing.processors.default_processor()])
    ours._tracer = NestingTracer(ours._tracer)
    _ours.append(ours)
    provider = tracing.provider.DefaultTraceProvider
    provider.create_trace, provider.create_span = _always_heard(provider.create_trace), _always_heard(provider.create_span)
    running = import_module("agents.run")
    _hear_untraced_runs(running.AgentRunner)
    _mark_failures(running.TraceCtxManager)
    if resumed := getattr(tracing.traces, "ReattachedTrace", None):
        _hear_resumed_runs(resumed)
    if steps := sys.modules.get("agents.run_internal.run_steps"):
        _mark_pauses(steps)


def _agent_in(span: "ReadableSpan") -> str | None:
    """The span of a whole trace is typed as an agent's too."""
    trace = is_agent_span(span, "openai_agents") and import_module("agents").get_current_trace()
    return span.name if trace and trace.name != span.name else None


LAYER = Layer(
    name="The OpenAI Agents SDK",
    package="openai-agents",
    module="agents",
    instrumentor=("openai_agents", "OpenAIAgentsInstrumentor"),
    options={"exclusive_processor": False},
    switch_on=_switch_on,
    switch_off=_ours.clear,
    agent_in=_agent_in,
    covers=("agents.models.", "agents.extensions.models."),
)
