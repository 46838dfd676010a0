"""OpenInference's tracer follows LangChain's callbacks, and never makes a span current.

So whatever else a node or a tool records would begin a trace of its own.
"""

import sys
from functools import partial, wraps
from importlib import import_module
from typing import Any

from .._imports import when_imported
from .._names import RECORD
from .layer import Layer, tracer_of
from .nesting import NestingTracer, is_inside_of
from .own_tracing import writes_spans

_GRAPH_RUNNER = "langgraph._internal._runnable"
#: Each has a function that prepares the copy of the context in which a node, a tool or a chain's step then runs.
_RUNNERS = ("langchain_core.runnables.config", _GRAPH_RUNNER)
_AGENT_NAME = "agent.name"


def _enter_run(config: Any, handler: Any) -> Any:
    """Makes the span of the run that gave this config current. Gives the token to detach with, if it did."""
    from opentelemetry import context, trace

    span = handler.get_span(getattr((config or {}).get("callbacks"), "parent_run_id", None))
    return context.attach(trace.set_span_in_context(span)) if span and not is_inside_of(span) else None


def _make_runs_current(module: str, handler: Any) -> None:
    runner: Any = sys.modules[module]
    if not (prepare := getattr(runner, "_set_config_context", None)):
        return

    @wraps(prepare)
    def prepare_with_span(config: Any, *args: Any, **kwargs: Any) -> Any:
        # The copy is thrown away afterwards, so there is nothing to detach.
        _enter_run(config, handler)
        return prepare(config, *args, **kwargs)

    runner._set_config_context = prepare_with_span


def _make_async_nodes_current(handler: Any) -> None:
    """Before Python 3.11 a task cannot be given a context, so LangGraph prepares none for an async node."""
    from opentelemetry import context

    node = sys.modules[_GRAPH_RUNNER].RunnableCallable
    invoke = node.ainvoke

    @wraps(invoke)
    async def invoke_with_span(self: Any, input: Any, config: Any = None, **kwargs: Any) -> Any:
        token = _enter_run(config, handler)
        try:
            return await invoke(self, input, config, **kwargs)
        finally:
            if token:
                context.detach(token)

    node.ainvoke = invoke_with_span


def _name_agents_early(handler: Any) -> None:
    """The metadata is written as a span ends, and by then an agent of the run record has claimed the spans inside it."""
    start = handler._start_trace

    def start_and_name(run: Any) -> None:
        start(run)
        if run.name == run.metadata.get("lc_agent_name") and (span := handler.get_span(run.id)):
            span.set_attribute(_AGENT_NAME, run.name)

    handler._start_trace = start_and_name


def _mark_pauses(handler: Any) -> None:
    """OpenInference leaves no sign of an interrupt, so a graph that waits for a person would seem to have finished."""
    end = handler._end_trace

    def mark_and_end(run: Any) -> None:
        if (run.error or "").startswith("GraphInterrupt(") and (span := handler.get_span(run.id)):
            span.set_attribute(RECORD["stopReason"], "paused")
        end(run)

    handler._end_trace = mark_and_end


def _is_own_tracing(handler: object) -> bool:
    """LangSmith's tracer writes spans only when it is told to use OpenTelemetry."""
    is_langsmith = type(handler).__name__ == "LangChainTracer"
    return writes_spans(handler) or (is_langsmith and bool(getattr(vars(handler)["client"], "otel_exporter", None)))


def _give_way_to_handlers(ours: Any) -> None:
    """A program passes its handler with each call, so this is settled for each."""
    manager = import_module("langchain_core.callbacks").BaseCallbackManager
    add = manager.add_handler

    @wraps(add)
    def add_in_our_place(self: Any, *args: Any, **kwargs: Any) -> None:
        add(self, *args, **kwargs)
        if ours in self.handlers and any(map(_is_own_tracing, self.handlers)):
            self.remove_handler(ours)

    manager.add_handler = add_in_our_place


def _switch_on() -> None:
    handler = import_module("openinference.instrumentation.langchain").LangChainInstrumentor()._tracer
    handler._tracer = NestingTracer(handler._tracer)
    _name_agents_early(handler)
    _mark_pauses(handler)
    _give_way_to_handlers(handler)
    for module in _RUNNERS:
        when_imported(module, partial(_make_runs_current, module, handler))
    if sys.version_info < (3, 11):
        when_imported(_GRAPH_RUNNER, partial(_make_async_nodes_current, handler))


LAYER: Layer = Layer(
    name="LangChain",
    package="langchain-core",
    module="langchain_core",
    instrumentor=("langchain", "LangChainInstrumentor"),
    switch_on=_switch_on,
    agent_in=lambda span: tracer_of(span) == LAYER.instrumentor_module and (span.attributes or {}).get(_AGENT_NAME),
    covers=("langchain_", "langchain."),
)
