from functools import wraps
from importlib import import_module
from typing import Any

from .layer import Layer


def _switch_on() -> None:
    """Strands writes its own spans, but with `OTEL_SDK_DISABLED` it does not even ask for a tracer."""
    from opentelemetry.trace import NoOpTracerProvider

    from .._provider import provider

    tracer = import_module("strands.telemetry.tracer").Tracer
    create = tracer.__init__

    @wraps(create)
    def create_recording(self: Any, *args: Any, **kwargs: Any) -> None:
        create(self, *args, **kwargs)
        if isinstance(self.tracer_provider, NoOpTracerProvider):
            self.tracer = provider().get_tracer(self.service_name)

    tracer.__init__ = create_recording


LAYER = Layer(
    name="Strands",
    package="strands-agents",
    module="strands",
    switch_on=_switch_on,
    covers=("strands.models.",),
)
