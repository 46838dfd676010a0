from functools import wraps
from importlib import import_module
from typing import Any

from .layer import Layer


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


LAYER = Layer(
    name="smolagents",
    package="smolagents",
    module="smolagents",
    instrumentor=("smolagents", "SmolagentsInstrumentor"),
    switch_on=_end_runs_that_raise,
    covers=("smolagents.",),
)
