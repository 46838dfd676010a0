"""Calls a function once the program has imported a module. It must work where no other package is installed."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NamedTuple


class _Watch(NamedTuple):
    callback: Callable[[], None]
    is_meant: Callable[[ModuleSpec], bool]


class _Importing(threading.local):
    def __init__(self) -> None:
        self.depth = 0
        self.due: list[Callable[[], None]] = []


_watches: dict[str, list[_Watch]] = {}
_importing = _Importing()


@contextmanager
def _holding_callbacks() -> Iterator[None]:
    """Frameworks import each other, so callbacks wait for the outermost one, and meet no module that is half loaded."""
    _importing.depth += 1
    try:
        yield
        while _importing.depth == 1 and _importing.due:
            _importing.due.pop(0)()
    finally:
        _importing.depth -= 1


class _Loader:
    def __init__(self, spec: ModuleSpec) -> None:
        self._spec = spec
        self._loader: Any = spec.loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = self._spec.loader = self._loader
        with _holding_callbacks():
            self._loader.exec_module(module)
            _importing.due += [watch.callback for watch in _watches.pop(self._spec.name, [])]


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        watches = _watches.get(name)
        if not watches:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec and hasattr(spec.loader, "exec_module") and all(watch.is_meant(spec) for watch in watches):
            spec.loader = _Loader(spec)  # type: ignore[assignment]
        return spec


_finder = _Finder()


def when_imported(name: str, callback: Callable[[], None], is_meant: Callable[[ModuleSpec], bool] = bool) -> None:
    """Calls at once if the module is there already. `is_meant` tells it from another module of the same name."""
    if (module := sys.modules.get(name)) is None:
        if _finder not in sys.meta_path:
            sys.meta_path.insert(0, _finder)
        _watches.setdefault(name, []).append(_Watch(callback, is_meant))
    elif module.__spec__ and is_meant(module.__spec__):
        with _holding_callbacks():
            _importing.due.append(callback)
