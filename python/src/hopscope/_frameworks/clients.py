"""The model clients, for programs and frameworks whose model calls nothing else records."""

import re
import sys
from collections.abc import Sequence
from types import FrameType
from typing import TYPE_CHECKING

from .layer import Layer, tracer_of

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import ReadableSpan

LAYERS = (
    Layer("The OpenAI client", "openai", "openai", ("openai", "OpenAIInstrumentor"), is_client=True),
    Layer("The Anthropic client", "anthropic", "anthropic", ("anthropic", "AnthropicInstrumentor"), is_client=True),
    Layer("LiteLLM", "litellm", "litellm", ("litellm", "LiteLLMInstrumentor"), covers=("litellm.",), is_client=True),
)

#: The tracers of OpenInference, OpenLLMetry and OpenTelemetry for these clients.
_TRACER = re.compile(rf"\.instrumentation\.(?:genai\.)?({'|'.join(layer.module for layer in LAYERS)})(?:_v2)?(?:\.|$)")
#: What stands between a client and its caller.
_GO_BETWEENS = {"backoff", "hopscope", "mlflow", "openinference", "opentelemetry", "tenacity", "wrapt", *sys.stdlib_module_names}
_GO_BETWEENS.update(layer.module for layer in LAYERS)
#: What programs wrap a client in to record its calls themselves.
_WRAPPERS = ("langfuse.openai", "mlflow.anthropic.autolog", "mlflow.openai.autolog")


def _is_inside_model_call(layers: Sequence[Layer]) -> bool:
    """A framework that makes the request in a task of its own is not on the stack, but its span is the current one."""
    from opentelemetry import trace
    from opentelemetry.sdk.trace import ReadableSpan

    span = trace.get_current_span()
    if not isinstance(span, ReadableSpan) or (span.attributes or {}).get("openinference.span.kind") != "LLM":
        return False
    return any(layer.instrumentor_module == tracer_of(span) for layer in layers)


def is_recorded_by_caller(tracer: str, recording: Sequence[Layer]) -> bool:
    """Whether the span that is starting is a client's, for a call that a framework has recorded already.

    Only the caller can tell, since one program may call a client both through a framework and from a tool or a graph's node.
    """
    client = _TRACER.search(tracer)
    return client is not None and _has_recording_caller(client[1], recording)


def is_second_record(span: "ReadableSpan", recording: Sequence[Layer]) -> bool:
    """Anthropic's client also writes a span of its own for each call, which has no messages."""
    if (tracer_of(span), span.name) != ("com.anthropic.sdk.python", "anthropic.messages.create"):
        return is_recorded_by_caller(tracer_of(span), recording)
    return any(layer.module == "anthropic" for layer in recording) or _has_recording_caller("anthropic", recording)


def _has_recording_caller(client: str, recording: Sequence[Layer]) -> bool:
    callers = [layer for layer in recording if layer.module != client]
    if _is_inside_model_call(callers):
        return True
    covered = (*_WRAPPERS, *(prefix for layer in callers for prefix in layer.covers))
    frame: FrameType | None = sys._getframe()
    while frame:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(covered):
            return True
        if module.partition(".")[0] not in _GO_BETWEENS:
            return False
        frame = frame.f_back
    return False
