"""What `setup()` or `hopscope run` has chosen for this process."""

import os
import re
from dataclasses import dataclass, field


@dataclass
class Settings:
    is_recording: bool = False
    #: The address of the `hopscope run` that started this process.
    launcher: str | None = None
    traces_url: str = ""
    headers: dict[str, str] = field(default_factory=dict)
    service: str | None = None
    tenant: str | None = None
    workflow: str | None = None
    redact: tuple[re.Pattern[str], ...] = ()


settings = Settings()


def _traces_url(base: str) -> str:
    return base.removesuffix("/").removesuffix("/v1/traces") + "/v1/traces"


def send_to(endpoint: str | None) -> None:
    """Follows OpenTelemetry's variables, apart from what `endpoint` says. Under `hopscope run`, spans go there alone."""
    if settings.launcher:
        settings.traces_url = _traces_url(settings.launcher)
        return

    from opentelemetry.util.re import parse_env_headers

    def variable(name: str) -> str:
        return os.environ.get(f"OTEL_EXPORTER_OTLP_{name}", "")

    from_variables = variable("TRACES_ENDPOINT") or _traces_url(variable("ENDPOINT") or "http://localhost:4318")
    settings.traces_url = _traces_url(endpoint) if endpoint else from_variables
    settings.headers = dict(parse_env_headers(variable("TRACES_HEADERS") or variable("HEADERS"), liberal=True))
