"""Microsoft Agent Framework writes its own spans. One switch puts content into them, and also into its logs and error reports."""

import logging
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .layer import Layer, tracer_of, without_content

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import ReadableSpan

_OBSERVABILITY = "agent_framework.observability"


def _has_program_asked() -> bool:
    return bool(sys.modules[_OBSERVABILITY].OBSERVABILITY_SETTINGS.enable_sensitive_data)


def _writes_only_spans(module: str) -> bool:
    """The module of the tools also logs what they raise, and at the debug level what they are given and return."""
    if module == "agent_framework._tools":
        return sys.exc_info()[1] is None and not logging.getLogger("agent_framework").isEnabledFor(logging.DEBUG)
    return module == _OBSERVABILITY


def _log_messages_only_if_asked(framework: Any) -> None:
    """Each message is also an OpenTelemetry event, or in earlier releases a record of Python's logging."""
    if not (emit := getattr(framework, "_capture_message_events_v1_36", None)):
        framework.logger.addFilter(lambda record: record.funcName != "_capture_messages" or _has_program_asked())
        return

    def emit_if_asked(*args: Any, **kwargs: Any) -> None:
        if _has_program_asked():
            emit(*args, **kwargs)

    framework._capture_message_events_v1_36 = emit_if_asked


def _switch_on() -> None:
    def is_content_wanted(settings: Any) -> bool:
        return bool(settings.ENABLED) and (_has_program_asked() or _writes_only_spans(sys._getframe(1).f_globals["__name__"]))

    framework = import_module(_OBSERVABILITY)
    _log_messages_only_if_asked(framework)
    framework.ObservabilitySettings.SENSITIVE_DATA_ENABLED = property(is_content_wanted)


def _conceal(span: "ReadableSpan") -> None:
    from opentelemetry.trace import Status

    if tracer_of(span) == "agent_framework" and not _has_program_asked():
        span._attributes = without_content(span)
        span._events = [event for event in span.events if event.name != "exception"]
        span._status = Status(span.status.status_code)


LAYER = Layer(
    name="Microsoft Agent Framework",
    package="agent-framework-core",
    module="agent_framework",
    switch_on=_switch_on,
    covers=("agent_framework",),
    ignores=lambda span: span.name == "workflow.build" and tracer_of(span) == "agent_framework" and span.parent is None,
    conceal=_conceal,
)
