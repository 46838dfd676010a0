"""One object serves `with`, `async with` and `@`."""

import inspect
from collections.abc import AsyncGenerator, Callable, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from functools import wraps
from types import TracebackType
from typing import Any, Generic, TypeVar, cast

from ._steps import Step, step_in_context

S = TypeVar("S", bound=Step)
F = TypeVar("F", bound=Callable[..., Any])


@dataclass
class Call:
    """The call of a decorated function. A `with` block has an empty one."""

    name: str | None = None
    arguments: dict[str, object] = field(default_factory=dict)

    @property
    def input(self) -> object:
        """A lone argument is the input itself."""
        return next(iter(self.arguments.values())) if len(self.arguments) == 1 else self.arguments or None


@contextmanager
def _ending(step: S) -> Iterator[S]:
    try:
        yield step
    except BaseException as error:
        step._end(error)
        raise
    step._end(None)


@contextmanager
def _inside(step: S) -> Iterator[S]:
    with _ending(step), step._current():
        yield step


def _streamed(items: list[object]) -> object:
    return "".join(cast(list[str], items)) or None if all(isinstance(item, str) for item in items) else items


def _generator(function: Callable[..., Any], begin: Callable[..., Step]) -> Callable[..., Any]:
    """The step is current only while the generator runs, and not in the loop that reads it."""

    def recorded(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        with _ending(begin(*args, **kwargs)) as step:
            inner = function(*args, **kwargs)
            resume, given, items = inner.send, None, []
            while True:
                try:
                    with step._current():
                        items.append(resume(given))
                except StopIteration as stop:
                    step._returned(_streamed(items) if stop.value is None else stop.value)
                    return stop.value
                try:
                    resume, given = inner.send, (yield items[-1])
                except BaseException as error:
                    resume, given = inner.throw, error

    return recorded


def _async_generator(function: Callable[..., Any], begin: Callable[..., Step]) -> Callable[..., Any]:
    async def recorded(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        with _ending(begin(*args, **kwargs)) as step:
            inner = function(*args, **kwargs)
            resume, given, items = inner.asend, None, []
            while True:
                try:
                    with step._current():
                        items.append(await resume(given))
                except StopAsyncIteration:
                    step._returned(_streamed(items))
                    return
                try:
                    resume, given = inner.asend, (yield items[-1])
                except BaseException as error:
                    resume, given = inner.athrow, error

    return recorded


def _coroutine(function: Callable[..., Any], begin: Callable[..., Step]) -> Callable[..., Any]:
    async def recorded(*args: Any, **kwargs: Any) -> Any:
        with _inside(begin(*args, **kwargs)) as step:
            step._returned(result := await function(*args, **kwargs))
            return result

    return recorded


def _plain(function: Callable[..., Any], begin: Callable[..., Step]) -> Callable[..., Any]:
    def recorded(*args: Any, **kwargs: Any) -> Any:
        with _inside(begin(*args, **kwargs)) as step:
            step._returned(result := function(*args, **kwargs))
            return result

    return recorded


_KINDS: list[tuple[Callable[[object], bool], Callable[..., Callable[..., Any]]]] = [
    (inspect.isasyncgenfunction, _async_generator),
    (inspect.isgeneratorfunction, _generator),
    (inspect.iscoroutinefunction, _coroutine),
]


class Recording(Generic[S]):
    """Records a block, or each call of a function with its arguments and its result."""

    def __init__(self, begin: Callable[[Call], S]) -> None:
        self._begin = begin
        #: One object may serve blocks in several threads or tasks at once, so each is kept by its step.
        self._blocks: dict[object, AbstractContextManager[S]] = {}

    def __enter__(self) -> S:
        step = self._begin(Call())
        self._blocks[step] = _inside(step)
        return self._blocks[step].__enter__()

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, stack: TracebackType | None) -> None:
        # A generator may be closed from a context in which its block is not the current one.
        block = self._blocks.pop(step_in_context(), None) or self._blocks.popitem()[1]
        block.__exit__(kind, error, stack)

    async def __aenter__(self) -> S:
        return self.__enter__()

    async def __aexit__(self, kind: type[BaseException] | None, error: BaseException | None, stack: TracebackType | None) -> None:
        self.__exit__(kind, error, stack)

    def __call__(self, function: F) -> F:
        signature = inspect.signature(function)

        def begin(*args: Any, **kwargs: Any) -> S:
            call = Call(getattr(function, "__name__", None))
            # A call with the wrong arguments fails by itself, with Python's own message.
            with suppress(TypeError):
                given = signature.bind(*args, **kwargs).arguments
                call.arguments = {name: value for name, value in given.items() if name not in ("self", "cls")}
            return self._begin(call)

        wrap = next((wrap for is_kind, wrap in _KINDS if is_kind(function)), _plain)
        return cast(F, wraps(function)(wrap(function, begin)))
