"""A thread starts with an empty context, so its spans would each begin a trace of their own."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import wraps
from threading import Thread
from typing import Any, ParamSpec, TypeVar

from opentelemetry import context

P = ParamSpec("P")
R = TypeVar("R")


def _in_current_context(work: Callable[P, R]) -> Callable[P, R]:
    """Only OpenTelemetry's context is carried. Other context variables would change what the program does."""
    captured = context.get_current()

    def run(*args: P.args, **kwargs: P.kwargs) -> R:
        token = context.attach(captured)
        try:
            return work(*args, **kwargs)
        finally:
            context.detach(token)

    return run


def carry_context_into_threads() -> None:
    """OpenTelemetry's own instrumentation of threads misses a subclass that overrides `run`."""
    start = Thread.start
    submit: Callable[..., Future[Any]] = ThreadPoolExecutor.submit

    @wraps(start)
    def start_in_context(self: Thread) -> None:
        if context.get_current():
            self.run = _in_current_context(self.run)  # type: ignore[method-assign]
        start(self)

    @wraps(submit)
    def submit_in_context(self: ThreadPoolExecutor, work: Callable[..., R], /, *args: Any, **kwargs: Any) -> Future[R]:
        return submit(self, _in_current_context(work), *args, **kwargs)

    Thread.start = start_in_context  # type: ignore[method-assign]
    ThreadPoolExecutor.submit = submit_in_context  # type: ignore[method-assign, assignment]
