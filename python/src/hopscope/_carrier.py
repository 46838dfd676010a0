"""Keeps a run together across a queue or a call to another process."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from urllib.parse import quote, unquote

from opentelemetry import trace
from opentelemetry.baggage.propagation import W3CBaggagePropagator
from opentelemetry.context import Context
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from ._names import HEADERS
from ._scope import Scope, scope_of, with_scope

# Not the global propagator, which usually carries baggage to every service downstream.
_trace_context = TraceContextTextMapPropagator()
_baggage = W3CBaggagePropagator()


@dataclass(frozen=True)
class Received:
    """What a message says about where it came from."""

    context: Context
    traceparent: str | None
    task_id: str | None
    sender: str | None
    to: str | None


def inject(*, to: str | None = None, baggage: bool = False) -> dict[str, str]:
    """The entries to put in a message's headers or a request's metadata. `to` is the agent that it is meant for."""
    scope = scope_of()
    named = {"task": scope.task_id, "from": scope.agent, "to": to}
    carrier = {HEADERS[key][0]: quote(value, safe="") for key, value in named.items() if value is not None}
    _trace_context.inject(carrier)
    if baggage:
        _baggage.inject(carrier)
    return carrier


def _text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def extract(carrier: Mapping[str, object] | Iterable[tuple[str | bytes, object]] | None, *, baggage: bool = False) -> Received:
    """Reads what `inject` wrote, for `agent(received=…)`. It takes a mapping or pairs, of text or bytes, in any case."""
    pairs = carrier.items() if carrier is not None and hasattr(carrier, "items") else carrier or ()
    fields = {_text(key).lower(): _text(value) for key, value in pairs if value is not None}

    def read(key: str) -> str | None:
        return next((unquote(fields[name]) for name in HEADERS[key] if fields.get(name)), None)

    # Whatever the consumer was doing when the message arrived did not cause this work.
    sent = _trace_context.extract(fields, Context())
    is_traced = trace.get_current_span(sent).get_span_context().is_valid
    restored = _baggage.extract(fields, sent) if baggage else sent
    scope = Scope(task_id=read("task"), agent=read("from"))
    return Received(
        with_scope(scope, restored), fields["traceparent"] if is_traced else None, scope.task_id, scope.agent, read("to")
    )
