"""Decides which spans go to Hopscope, and when."""

import os
from time import time_ns
from weakref import WeakValueDictionary

from opentelemetry.sdk.trace import ReadableSpan, Span
from opentelemetry.sdk.trace.export import BatchSpanProcessor

from ._exits import Ending
from ._exporter import Exporter, SpanCopy
from ._frameworks import is_redundant
from ._frameworks.layer import tracer_of
from ._names import OPERATION, RECORD, TRACER_NAME

_MAX_WAITING = 10_000

_exporter = Exporter()
_batches = BatchSpanProcessor(_exporter, max_queue_size=5 * _MAX_WAITING, schedule_delay_millis=100, max_export_batch_size=512)
_open: WeakValueDictionary[int, Span] = WeakValueDictionary()
_left_out: WeakValueDictionary[int, Span] = WeakValueDictionary()

# The spans that are open at a fork are the parent's to end.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_open.clear)


def _is_task_or_turn(span: Span) -> bool:
    return tracer_of(span) == TRACER_NAME and str((span.attributes or {}).get(OPERATION)).startswith("invoke_")


def _send(span: ReadableSpan) -> None:
    _batches.on_end(span)
    # A full queue drops spans, so a program that is faster than the receiver waits for it.
    if _exporter.count_waiting() > _MAX_WAITING:
        flush()


def started(span: Span) -> None:
    is_left_out = (span.parent and span.parent.span_id in _left_out) or is_redundant(span)
    (_left_out if is_left_out else _open)[span.context.span_id] = span
    if _is_task_or_turn(span) and not is_left_out:
        # A record with no end lets the viewer show the goal while the run goes on.
        _send(SpanCopy(span))


def ended(span: Span) -> None:
    _open.pop(span.context.span_id, None)
    if span.context.span_id not in _left_out:
        _send(span)


def flush() -> None:
    with _exporter.hurrying():
        _batches.force_flush()


def finish(ending: Ending) -> None:
    """Sends the open spans too, since their children would have no parent. Only the copies are closed."""
    now = time_ns()
    for span in filter(None, (reference() for reference in _open.valuerefs())):
        # A library may simply have forgotten to end a span, which says nothing about the run.
        is_cut_off = ending == "killed" or _is_task_or_turn(span)
        _send(SpanCopy(span, {RECORD["stopReason"]: "cancelled"}, now) if is_cut_off else SpanCopy(span))
    flush()
