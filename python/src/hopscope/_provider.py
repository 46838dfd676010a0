"""The tracer provider for what Hopscope switches on. No exporter is attached to it, so its spans reach Hopscope alone."""

import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

from opentelemetry import trace

from ._packages import can_record
from ._settings import settings


def _program_name() -> str:
    script = Path(sys.argv[0] if sys.argv else "")
    return script.parent.name if script.stem == "__main__" else script.stem if script.is_file() else "python"


@cache
def provider() -> trace.TracerProvider:
    if not can_record("This program"):
        return trace.NoOpTracerProvider()

    from opentelemetry.sdk.resources import SERVICE_NAME, Resource
    from opentelemetry.sdk.trace import SpanLimits, TracerProvider
    from opentelemetry.sdk.trace.sampling import ALWAYS_ON

    resource = Resource.create({SERVICE_NAME: settings.service} if settings.service else {})
    if str(resource.attributes[SERVICE_NAME]).startswith("unknown_service"):
        resource = resource.merge(Resource({SERVICE_NAME: _program_name()}))
    # Under the launcher, these variables speak of the program's own tracing. Many set the second just to silence CrewAI's.
    sampler = None if "OTEL_TRACES_SAMPLER" in os.environ and not settings.launcher else ALWAYS_ON
    own = TracerProvider(sampler, resource, shutdown_on_exit=False, span_limits=SpanLimits(*[SpanLimits.UNSET] * 8))
    own._disabled = False
    return own


def stand_in_for_global_provider() -> None:
    """Records what is written to the global provider for as long as there is none.

    It can be set only once, and that is left to the program, whose exporters would otherwise get nothing.
    """
    tracer_of: Any = vars(trace.ProxyTracer)["_tracer"].fget

    def tracer_or_ours(proxy: trace.ProxyTracer) -> trace.Tracer:
        tracer: trace.Tracer = tracer_of(proxy)
        if tracer is not proxy._noop_tracer:
            return tracer
        return provider().get_tracer(proxy._instrumenting_module_name, proxy._instrumenting_library_version, proxy._schema_url)

    trace.ProxyTracer._tracer = property(tracer_or_ours)  # type: ignore[assignment, method-assign]
