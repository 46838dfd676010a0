"""Tells a program's own tracing where it is no instrumentor, but a handler or a processor that the framework is given."""

_WRITERS_OF_SPANS = ("langfuse.", "llama_index.observability.otel.", "logfire.", "mlflow.", "opentelemetry.")


def writes_spans(handler: object) -> bool:
    """Whether the handler writes OpenTelemetry's spans. Those reach Hopscope, so ours would tell everything twice."""
    return any(kind.__module__.startswith(_WRITERS_OF_SPANS) for kind in type(handler).__mro__)
