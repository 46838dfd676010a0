"""Starts the recording. Nothing here imports OpenTelemetry or a framework: each part waits until the program does."""

import os
import re
import sys
from collections.abc import Iterable

from . import _frameworks
from ._exits import Ending, before_exit
from ._imports import when_imported
from ._settings import send_to, settings
from ._spans import watch_spans


def setup(
    *,
    endpoint: str | None = None,
    service: str | None = None,
    tenant: str | None = None,
    workflow: str | None = None,
    redact: Iterable[str | re.Pattern[str]] | None = None,
) -> None:
    """Records this process's agent frameworks and spans, and sends them to Hopscope. It is safe to call again.

    Args:
        endpoint: Hopscope's address. The default is `OTEL_EXPORTER_OTLP_ENDPOINT`, else `http://localhost:4318`.
        service: The program's name. The default is `OTEL_SERVICE_NAME`, else the script's name.
        tenant: The default for each task.
        workflow: The default for each task.
        redact: Regular expressions for what to remove besides credentials. If it is left out, earlier ones stay in force.
    """
    if redact is not None:
        settings.redact = tuple(map(re.compile, [redact] if isinstance(redact, str) else redact))
    if not settings.launcher and os.environ.get("OTEL_SDK_DISABLED", "").strip().lower() == "true":
        return
    send_to(endpoint)
    settings.service, settings.tenant, settings.workflow = service, tenant, workflow
    if settings.is_recording:
        return
    settings.is_recording = True
    # OpenInference takes several attributes for each message, and a span keeps 128.
    for limit in ("OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT", "OTEL_SPAN_EVENT_COUNT_LIMIT"):
        os.environ.setdefault(limit, "1000000")
    when_imported("opentelemetry.trace", _adapt_api)
    watch_spans()
    _frameworks.watch()
    before_exit(_finish)


def _adapt_api() -> None:
    from ._provider import stand_in_for_global_provider
    from ._threads import carry_context_into_threads

    stand_in_for_global_provider()
    carry_context_into_threads()


def flush() -> None:
    """Sends the spans that are waiting. Call it where the process is frozen and does not exit, as on a serverless host."""
    if outbox := sys.modules.get(f"{__package__}._outbox"):
        outbox.flush()


def _finish(ending: Ending) -> None:
    _frameworks.finish()
    if outbox := sys.modules.get(f"{__package__}._outbox"):
        outbox.finish(ending)
