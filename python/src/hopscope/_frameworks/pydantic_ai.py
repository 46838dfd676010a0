from importlib import import_module

from .layer import Layer


def _switch_on() -> None:
    from .._provider import provider

    framework = import_module("pydantic_ai")
    # A program's own call, or Logfire's, replaces this one.
    if not framework.Agent._instrument_default:
        framework.Agent.instrument_all(framework.InstrumentationSettings(tracer_provider=provider()))


LAYER = Layer(
    name="Pydantic AI",
    package="pydantic-ai-slim",
    module="pydantic_ai",
    switch_on=_switch_on,
    covers=("pydantic_ai.",),
)
