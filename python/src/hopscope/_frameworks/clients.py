"""The model clients, for programs and frameworks whose model calls nothing else records."""

import re
import sys
from collections.abc import Sequence
from types import FrameType

from .layer import Layer, tracer_of

LAYERS = (
    Layer("The OpenAI client", "openai", "openai", ("openai", "OpenAIInstrumentor"), is_client=True),
    Layer("The Anthropic client", "anthropic", "anthropic", ("anthropic", "AnthropicInstrumentor"), is_client=True),
    Layer("LiteLLM", "litellm", "litellm", ("litellm", "LiteLLMInstrumentor"), covers=("litellm.",), is_client=True),
)

#: The tracers of OpenInference, OpenLLMetry and OpenTelemetry for these clients.
_TRACER = re.compile(rf"\.instrumentation\.(?:genai\.)?({'|'.join(layer.module for layer in LAYERS)})(?:_v2)?(?:\.|$)")
#: What stands between a client and its caller.
_GO_BETWEENS = {"backoff", "hopscope", "openinference", "opentelemetry", "tenacity", "wrapt", *sys.stdlib_module_names}
_GO_BETWEENS.update(layer.module for layer in LAYERS)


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
    if not (client := _TRACER.search(tracer)):
        return False
    callers = [layer for layer in recording if layer.module != client[1]]
    if _is_inside_model_call(callers):
        return True
    covered = tuple(prefix for layer in callers for prefix in layer.covers)
    frame: FrameType | None = sys._getframe()
    while frame:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(covered):
            return True
        if module.partition(".")[0] not in _GO_BETWEENS:
            return False
        frame = frame.f_back
    return False
