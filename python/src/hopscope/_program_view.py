"""What the program's own exporters get of a span: the one that they would get without Hopscope."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from opentelemetry.sdk.trace import ReadableSpan, Span
from opentelemetry.trace import SpanContext

from ._frameworks import conceal
from ._provider import provider

#: The spans of our provider, which the program never gets, and for each span below one, the nearest parent that it does get.
_private: WeakValueDictionary[int, Span] = WeakValueDictionary()
_parents: WeakKeyDictionary[Span, SpanContext | None] = WeakKeyDictionary()


def _is_private(span: Span) -> bool:
    return span._span_processor is getattr(provider(), "_active_span_processor", None)


def _parent_of(span: Span) -> SpanContext | None:
    return _parents.get(span, span.parent)


def adapt(record: ReadableSpan, span: Span) -> None:
    """Changes a copy of the span, such as the one that the SDK gives its processors at the end."""
    if not _is_private(span):
        record._parent = _parent_of(span)
        conceal(record)


@contextmanager
def starting(span: Span) -> Iterator[None]:
    """Processors are given the span itself as it starts, and some export it at once."""
    if span.parent and (parent := _private.get(span.parent.span_id)):
        _parents[span] = _parent_of(parent)
    if _is_private(span):
        _private[span.context.span_id] = span
    own: Any = span._attributes
    shown = copy(span)
    adapt(shown, span)
    concealed = {key: own.pop(key) for key in list(own) if key not in (shown.attributes or ())}
    true_parent, span._parent = span.parent, shown.parent
    try:
        yield
    finally:
        span._parent = true_parent
        own.update(concealed)
