from functools import wraps
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .layer import Layer, is_agent_span

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import ReadableSpan


def _end_runs_that_raise() -> None:
    """OpenInference leaves such a run's span open and current, so that every later run would lie inside it."""
    from opentelemetry import context, trace

    agent = import_module("smolagents").MultiStepAgent
    run = agent.run

    @wraps(run)
    def run_to_its_end(*args: Any, **kwargs: Any) -> Any:
        before = context.get_current()
        try:
            return run(*args, **kwargs)
        except BaseException:
            if (span := trace.get_current_span()) is not trace.get_current_span(before):
                span.end()
                context.attach(before)
            raise

    agent.run = run_to_its_end


def _agent_in(span: "ReadableSpan") -> str | None:
    """The span of an agent that has no name is called after its class."""
    name = span.name.removesuffix(".run")
    return name if is_agent_span(span, "smolagents") and name not in ("CodeAgent", "ToolCallingAgent") else None


LAYER = Layer(
    name="smolagents",
    package="smolagents",
    module="smolagents",
    instrumentor=("smolagents", "SmolagentsInstrumentor"),
    switch_on=_end_runs_that_raise,
    agent_in=_agent_in,
    covers=("smolagents.",),
)
