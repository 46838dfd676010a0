from functools import wraps
from importlib import import_module
from typing import Any

from .layer import Layer
from .nesting import NestingTracer
from .own_tracing import writes_spans


def _give_way_to_handlers(instrumentor: Any) -> None:
    """LlamaIndex's own OpenTelemetry package, and MLflow, add a handler of spans."""
    root = import_module("llama_index.core.instrumentation").get_dispatcher()
    add = type(root).add_span_handler

    def give_way() -> None:
        if instrumentor.is_instrumented_by_opentelemetry and any(map(writes_spans, root.span_handlers)):
            instrumentor.uninstrument()

    @wraps(add)
    def add_in_our_place(*args: Any, **kwargs: Any) -> None:
        add(*args, **kwargs)
        give_way()

    type(root).add_span_handler = add_in_our_place
    give_way()


def _switch_on() -> None:
    instrumentor = import_module("openinference.instrumentation.llama_index").LlamaIndexInstrumentor()
    instrumentor._span_handler._otel_tracer = NestingTracer(instrumentor._span_handler._otel_tracer)
    _give_way_to_handlers(instrumentor)


LAYER = Layer(
    name="LlamaIndex",
    package="llama-index-core",
    module="llama_index.core",
    instrumentor=("llama_index", "LlamaIndexInstrumentor"),
    switch_on=_switch_on,
    covers=("llama_index.",),
)
