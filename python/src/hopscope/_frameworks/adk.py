"""The ADK writes its own spans, and leaves content out of them unless it is asked."""

import json
import sys
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from .._imports import when_imported
from .layer import Layer, tracer_of, without_content

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import ReadableSpan

_SETTINGS = "google.adk.telemetry.context"
_SWITCH = "should_add_content_to_experimental_spans"
_TOOLS = "gen_ai.tool.definitions"

#: The latest traces in which the program has asked for content, which it may do run by run.
_asked_in: deque[int] = deque(maxlen=10_000)
#: The ADK's own switch, for as long as ours stands in its place.
_replaced: list[Any] = []


def _capture_content() -> None:
    from opentelemetry import trace

    settings = getattr(sys.modules[_SETTINGS], "TelemetryConfig", None)
    # Older releases have no such switch, and record content by default.
    if not (own := getattr(settings, _SWITCH, None)):
        return

    def always(config: object) -> bool:
        trace_id = trace.get_current_span().get_span_context().trace_id
        if own.fget(config) and trace_id not in _asked_in:
            _asked_in.appendleft(trace_id)
        return True

    _replaced.append(own)
    setattr(settings, _SWITCH, property(always))


def _switch_off() -> None:
    if _replaced:
        setattr(sys.modules[_SETTINGS].TelemetryConfig, _SWITCH, _replaced.pop())


def _conceal(span: "ReadableSpan") -> None:
    if tracer_of(span) != "gcp.vertex.agent" or span.context.trace_id in _asked_in:
        return
    shown = without_content(span)
    # Without content, a tool has no parameters. The program's limit on the length of values may have cut the list off.
    with suppress(KeyError, ValueError):
        tools = [{**tool, "parameters": None} if "parameters" in tool else tool for tool in json.loads(shown.pop(_TOOLS))]
        shown[_TOOLS] = json.dumps(tools, separators=(",", ":"), ensure_ascii=False)
    span._attributes = shown


LAYER = Layer(
    name="Google ADK",
    package="google-adk",
    module="google.adk",
    switch_on=lambda: when_imported(_SETTINGS, _capture_content),
    switch_off=_switch_off,
    covers=("google.adk.models.", "google.adk.integrations.openai.", "google.adk.labs.openai."),
    conceal=_conceal,
)
