"""Switches on one layer of instrumentation for each framework that the program imports, unless the program has its own."""

import os
import re
import sys
from functools import partial, wraps
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .._imports import when_imported
from .._names import AGENT_NAME
from .._packages import belongs_to, can_record, how_to_match, version_of
from .._warnings import warn
from . import (
    adk,
    agent_framework,
    agno,
    autogen,
    clients,
    crewai,
    langchain,
    llama_index,
    openai_agents,
    pydantic_ai,
    smolagents,
    strands,
)
from .layer import Layer

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import ReadableSpan

_FRAMEWORKS = (
    adk,
    agent_framework,
    agno,
    autogen,
    crewai,
    langchain,
    llama_index,
    openai_agents,
    pydantic_ai,
    smolagents,
    strands,
)
LAYERS: tuple[Layer, ...] = (*(framework.LAYER for framework in _FRAMEWORKS), *clients.LAYERS)

#: By name, the layers that the program has imported, and those that are recorded, by us or by the program.
_imported: dict[str, Layer] = {}
_recording: dict[str, Layer] = {}
#: By the layer's name, the instrumentor that we have started, if it has one.
_ours: dict[str, Any] = {}


def watch() -> None:
    when_imported("opentelemetry.instrumentation.instrumentor", _give_way_to_program)
    for layer in LAYERS:
        for name, value in layer.defaults.items():
            os.environ.setdefault(name, value)
        if layer.instrumentor_module:
            # An instrumentor that the program imports may import its framework, and cannot be started until it has loaded.
            when_imported(layer.instrumentor_module, lambda: None)
        when_imported(layer.module, partial(_switch_on, layer), partial(belongs_to, layer.package))


class _Mismatch(Exception):
    """The instrumentor is for other releases of its framework, which the message names."""


def _switch_on(layer: Layer) -> None:
    _imported[layer.name] = layer
    if layer.name in _recording or (layer.is_client and not all(map(version_of, layer.needs))):
        return
    if not can_record(layer.name, *layer.needs):
        return
    try:
        _ours[layer.name] = _start_instrumentor(layer)
        if layer.instrumentor:
            _recording[layer.name] = layer
        if layer.switch_on and (_ours[layer.name] or not layer.instrumentor):
            layer.switch_on()
        _recording[layer.name] = layer
    except _Mismatch as required:
        cause = f"{layer.needs[0]} {version_of(layer.needs[0])} needs {required}"
        warn(f"{layer.name} is not recorded, since {cause}. {how_to_match(layer.package, layer.needs[0])}")
    except Exception as error:
        outcome = "may be recorded only in part" if layer.name in _ours else "is not recorded"
        releases = ", ".join(f"{package} {version_of(package)}" for package in (layer.package, *layer.needs))
        warn(f"{layer.name} {outcome} with {releases}. Upgrading may help. {type(error).__name__}: {error}")


def _start_instrumentor(layer: Layer) -> Any:
    """Gives nothing if there is none, or if the program has started it."""
    from .._provider import provider

    if not layer.instrumentor or not layer.instrumentor_module:
        return None
    instrumentor = getattr(import_module(layer.instrumentor_module), layer.instrumentor[1])()
    if instrumentor.is_instrumented_by_opentelemetry:
        return None
    if conflict := instrumentor._check_dependency_conflicts():
        raise _Mismatch(conflict.required or " or ".join(conflict.required_any))
    instrumentor.instrument(tracer_provider=provider(), **layer.options, **{_IS_OURS: True})
    return instrumentor


_IS_OURS = "is_started_by_hopscope"


def _packages_of(instrumentor: Any) -> set[str]:
    return {
        re.split(r"[^\w.-]", requirement)[0].replace("_", "-").lower()
        for requirement in instrumentor.instrumentation_dependencies()
    }


def _give_way_to_program() -> None:
    """An instrumentor starts only once, so ours is taken off for the program's, whose spans reach Hopscope too."""
    base = sys.modules["opentelemetry.instrumentation.instrumentor"].BaseInstrumentor
    instrument = base.instrument

    @wraps(instrument)
    def instrument_in_our_place(self: Any, **options: Any) -> Any:
        for layer in () if options.pop(_IS_OURS, False) else LAYERS:
            if _ours.get(layer.name) is self or layer.package in _packages_of(self):
                _leave_to_program(layer)
        return instrument(self, **options)

    base.instrument = instrument_in_our_place


def _leave_to_program(layer: Layer) -> None:
    _recording[layer.name] = layer
    if layer.name not in _ours:
        return
    if instrumentor := _ours.pop(layer.name):
        instrumentor.uninstrument()
    if layer.switch_off:
        layer.switch_off()


def is_redundant(span: "ReadableSpan") -> bool:
    """Whether a span that is starting tells nothing of the run, or nothing that another span does not."""
    is_ignored = any(layer.ignores(span) for layer in LAYERS if layer.ignores)
    return is_ignored or clients.is_second_record(span, list(_recording.values()))


def agent_named_by(span: "ReadableSpan") -> object:
    names = (layer.agent_in(span) for layer in LAYERS if layer.agent_in)
    return (span.attributes or {}).get(AGENT_NAME) or next(filter(None, names), None)


def conceal(span: "ReadableSpan") -> None:
    for layer in LAYERS:
        if layer.conceal and layer.name in _ours:
            layer.conceal(span)


def finish() -> None:
    """Only now is it known that no framework records the program's model calls, so that a client's layer was needed."""
    if not any(layer.covers and not layer.is_client for layer in _imported.values()):
        asked_for = {client for layer in _imported.values() for client in layer.clients}
        for layer in _imported.values():
            if layer.is_client and layer.name not in _recording and layer.module not in asked_for:
                can_record(layer.name, *layer.needs)
