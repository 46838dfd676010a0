"""On whose behalf code is running. It lives in the OpenTelemetry context, so concurrent work never shares it."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any
from urllib.parse import quote
from weakref import finalize

from opentelemetry import context, trace
from opentelemetry.context import Context

from ._frameworks import agent_named_by
from ._names import RECORD
from ._redaction import redactor_of
from ._settings import settings
from ._warnings import warn

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import Span


@dataclass(frozen=True)
class Scope:
    task_id: str | None = None
    agent: str | None = None
    role: str | None = None
    parent_agent: str | None = None
    tenant: str | None = None
    workflow: str | None = None

    def entered_by(self, agent: str, role: str | None = None) -> "Scope":
        return replace(self, agent=agent, role=role, parent_agent=self.parent_agent if agent == self.agent else self.agent)

    def attributes(self) -> dict[str, str]:
        fields = {"taskId": self.task_id, "agentId": self.agent, "agentRole": self.role, "parentAgentId": self.parent_agent}
        return {RECORD[name]: value for name, value in fields.items() if value is not None}


_KEY = context.create_key("hopscope.scope")
_NO_SCOPE = Scope()
#: By span id, the scope that a span hands down, and the declared one that it stands in for. A framework that starts an agent
#: inside one of ours does not change our context, and some start a span from nothing but its parent.
_of_spans: dict[int, tuple[Scope, Scope]] = {}


def _declared(within: Context | None) -> Scope:
    scope = context.get_value(_KEY, within)
    return scope if isinstance(scope, Scope) else _NO_SCOPE


def scope_of(within: Context | None = None) -> Scope:
    declared, span = _declared(within), trace.get_current_span(within)
    follow_agent(span)
    scope, replaces = _of_spans.get(span.get_span_context().span_id, (declared, declared))
    return scope if declared is replaces or declared is _NO_SCOPE else declared


def with_scope(scope: Scope, within: Context | None = None) -> Context:
    return context.set_value(_KEY, scope, within)


def _add_trace_state(span: "Span", scope: Scope) -> None:
    """A span's children and `inject` take its state from its ids. OpenTelemetry lets only a sampler set that."""
    ids = span.context
    state = ids.trace_state
    for key, own, default in (("tenant", scope.tenant, settings.tenant), ("workflow", scope.workflow, settings.workflow)):
        if not (value := own or (key not in state and default)):
            continue
        # An entry holds only ASCII, without commas and equals signs.
        encoded = quote(redactor_of(ids.trace_id).text(str(value)), safe="", errors="replace")
        if len(encoded) > 256:
            warn(f"The {key} is left out, since it takes more than 256 characters in a tracestate.")
        else:
            state = trace.TraceState([*(entry for entry in state.items() if entry[0] != key), (key, encoded)])
    if state is not ids.trace_state:
        span._context = trace.SpanContext(ids.trace_id, ids.span_id, ids.is_remote, ids.trace_flags, state)


def _hand_down(span: "Span", scope: Scope, declared: Scope) -> None:
    _of_spans[span.context.span_id] = (scope, declared)
    span.set_attributes({key: value for key, value in scope.attributes().items() if key not in (span.attributes or ())})


def mark(span: "Span", within: Context | None) -> None:
    """Gives a span that is starting the fields of its task and agent."""
    scope = scope_of(within)
    _add_trace_state(span, scope)
    if scope is not _NO_SCOPE:
        _hand_down(span, scope, _declared(within))
        finalize(span, _of_spans.pop, span.context.span_id, None).atexit = False
        follow_agent(span)


def follow_agent(span: Any) -> None:
    """A span that names an agent itself starts a turn. Most frameworks write the name only after the span has started."""
    scope, declared = _of_spans.get(span.get_span_context().span_id, (_NO_SCOPE, _NO_SCOPE))
    if not scope.agent or not span.is_recording() or (name := agent_named_by(span)) in (None, scope.agent):
        return
    for key, value in scope.attributes().items():
        if span.attributes.get(key) == value:
            del span._attributes[key]
    _hand_down(span, scope.entered_by(str(name)), declared)


def set_agent(name: str, *, role: str | None = None, span: trace.Span | None = None) -> None:
    """Gives one span, by default the current one, to an agent."""
    # An attribute cannot be unset, so the role of the agent around the span is overwritten.
    (span or trace.get_current_span()).set_attributes(scope_of().entered_by(name, role or "").attributes())
