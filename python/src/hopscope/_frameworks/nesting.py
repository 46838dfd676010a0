"""Some instrumentors take a span's parent from the framework's own tree, which does not hold the spans that a program starts."""

from typing import Any


class NestingTracer:
    """Stands in for such an instrumentor's tracer, so that an agent that a tool runs inside a span lies under that span."""

    def __init__(self, tracer: Any) -> None:
        self._tracer = tracer

    def start_span(self, *, context: Any = None, **options: Any) -> Any:
        from opentelemetry import trace

        is_between = is_inside_of(trace.get_current_span(context))
        return self._tracer.start_span(context=None if is_between else context, **options)


def is_inside_of(parent: Any) -> bool:
    """Whether the current span is another tracer's, and lies inside this one. No span knows its ancestors, so time tells."""
    from opentelemetry import trace

    current: Any = trace.get_current_span()
    return bool(
        all(getattr(span, "start_time", None) for span in (current, parent))
        and current.context.trace_id == parent.context.trace_id
        and current.instrumentation_scope != parent.instrumentation_scope
        and current.start_time > parent.start_time
    )
