"""OpenInference's tracer follows LangChain's callbacks, and never makes a span current.

So whatever else a node or a tool records would begin a trace of its own.
"""

import sys
from functools import partial, wraps
from importlib import import_module
from typing import Any

from .._imports import when_imported
from .layer import Layer, tracer_of
from .nesting import NestingTracer, is_inside_of
from .own_tracing import writes_spans

#: Each has a function that prepares the copy of the context in which a node, a tool or a chain's step then runs.
_RUNNERS = ("langchain_core.runnables.config", "langgraph._internal._runnable")
_AGENT_NAME = "agent.name"


def _make_runs_current(module: str, handler: Any) -> None:
    from opentelemetry import context, trace

    runner: Any = sys.modules[module]
    if not (prepare := getattr(runner, "_set_config_context", None)):
        return

    @wraps(prepare)
    def prepare_with_span(config: Any, *args: Any, **kwargs: Any) -> Any:
        span = handler.get_span(getattr(config.get("callbacks"), "parent_run_id", None))
        if span and not is_inside_of(span):
            # The copy is thrown away afterwards, so there is nothing to detach.
            context.attach(trace.set_span_in_context(span))
        return prepare(config, *args, **kwargs)

    runner._set_config_context = prepare_with_span


def _name_agents_early(handler: Any) -> None:
    """The metadata is written as a span ends, and by then an agent of the run record has claimed the spans inside it."""
    start = handler._start_trace

    def start_and_name(run: Any) -> None:
        start(run)
        if run.name == run.metadata.get("lc_agent_name") and (span := handler.get_span(run.id)):
            span.set_attribute(_AGENT_NAME, run.name)

    handler._start_trace = start_and_name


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
    _give_way_to_handlers(handler)
    for module in _RUNNERS:
        when_imported(module, partial(_make_runs_current, module, handler))


LAYER: Layer = Layer(
    name="LangChain",
    package="langchain-core",
    module="langchain_core",
    instrumentor=("langchain", "LangChainInstrumentor"),
    switch_on=_switch_on,
    agent_in=lambda span: tracer_of(span) == LAYER.instrumentor_module and (span.attributes or {}).get(_AGENT_NAME),
    covers=("langchain_", "langchain."),
)
