"""Sees each span of the process start and end.

A span processor would not do. Programs and libraries make providers of their own at any time, and some replace their processors.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, wraps
from types import ModuleType

from ._imports import when_imported
from ._packages import can_record
from ._settings import settings
from ._warnings import warn


@cache
def _outbox() -> ModuleType | None:
    if not can_record("This program"):
        return None
    from . import _outbox

    return _outbox


@contextmanager
def _never_failing() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        warn(f"A span could not be recorded ({type(error).__name__}). Please report it.")


@cache
def watch_spans() -> None:
    when_imported("opentelemetry.sdk.trace", _wrap_spans)


def _wrap_spans() -> None:
    from opentelemetry.context import Context
    from opentelemetry.sdk.trace import ReadableSpan, Span

    from . import _program_view
    from ._scope import follow_agent, mark

    start: Callable[..., None] = Span.start
    end: Callable[..., None] = Span.end
    record_of = Span._readable_span

    @wraps(start)
    def start_and_tell(self: Span, start_time: int | None = None, parent_context: Context | None = None) -> None:
        outbox = None
        with ExitStack() as view:
            with _never_failing():
                mark(self, parent_context)
                if settings.is_recording:
                    # It takes a while to load, which must not count as the first span's time.
                    outbox = _outbox()
                    view.enter_context(_program_view.starting(self))
            start(self, start_time, parent_context)
        with _never_failing():
            if outbox:
                outbox.started(self)

    @wraps(end)
    def end_and_tell(self: Span, end_time: int | None = None) -> None:
        was_open = self.end_time is None
        with _never_failing():
            follow_agent(self)
        end(self, end_time)
        with _never_failing():
            if was_open and settings.is_recording and (outbox := _outbox()):
                outbox.ended(self)

    def record_for_program(self: Span) -> ReadableSpan:
        record = record_of(self)
        with _never_failing():
            if settings.is_recording:
                _program_view.adapt(record, self)
        return record

    Span._readable_span = record_for_program  # type: ignore[method-assign]
    Span.start = start_and_tell  # type: ignore[method-assign]
    Span.end = end_and_tell  # type: ignore[method-assign]
