"""OpenInference records no model calls of CrewAI's, and none of its natively asynchronous methods."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from importlib import import_module
from typing import TYPE_CHECKING, Any

from .._text import written
from .clients import is_recorded_by_caller
from .layer import Layer, tracer_of

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import ReadableSpan

#: A span's name and attributes, as OpenInference writes them for the method's synchronous twin.
Described = tuple[str, dict[str, object]]
_KIND = "openinference.span.kind"


def _crew(self: Any, inputs: object = None, **_: object) -> Described:
    tasks = [{"description": task.description} for task in self.tasks]
    return f"{self.name or 'Crew'}.kickoff", {_KIND: "CHAIN", "crew_key": self.key, "crew_tasks": tasks, "crew_inputs": inputs}


def _task(self: Any, agent: Any = None, context: object = None, **_: object) -> Described:
    role = getattr(agent or self.agent, "role", "Task")
    return f"{role}._execute_core", {
        _KIND: "AGENT",
        "graph.node.id": role,
        "task_key": self.key,
        "input.value": {"context": context},
    }


def _agent(self: Any, messages: object, **_: object) -> Described:
    return f"{self.role}.kickoff", {
        _KIND: "AGENT",
        "graph.node.id": self.role,
        "agent.goal": self.goal,
        "input.value": {"messages": messages},
    }


def _listener() -> Any:
    """A program may have OpenInference follow CrewAI's events, which tell of every method and of model calls too."""
    module = sys.modules.get(str(LAYER.instrumentor_module))
    instrumentor = getattr(module, "CrewAIInstrumentor", None)
    return instrumentor and getattr(instrumentor._instance, "_event_listener", None)


def _only_opens_stream(instance: object) -> bool:
    """Such a call returns at once, and is made again when the stream is read."""
    return bool(getattr(instance, "stream", False))


def _skip_opening_of_stream(owner: Any) -> None:
    recorded = owner.kickoff
    # Older instrumentors leave a flow's method as it is.
    plain = getattr(recorded, "__wrapped__", recorded)

    @wraps(plain)
    def kickoff(self: object, *args: Any, **kwargs: Any) -> Any:
        return (plain if _only_opens_stream(self) else recorded)(self, *args, **kwargs)

    owner.kickoff = kickoff


def _record(owner: type, method: str, describe: Callable[..., Described]) -> None:
    from .._provider import provider

    original = getattr(owner, method)
    tracer = provider().get_tracer(__name__)

    @wraps(original)
    async def recorded(self: object, *args: Any, **kwargs: Any) -> Any:
        if _listener() or _only_opens_stream(self):
            return await original(self, *args, **kwargs)
        name, fields = describe(**inspect.signature(original).bind(self, *args, **kwargs).arguments)
        attributes = {key: written(value) for key, value in fields.items() if value is not None}
        with tracer.start_as_current_span(name, attributes=attributes) as span:
            result = await original(self, *args, **kwargs)
            said = {key: vars(result)[key] for key in ("description", "raw") if key in vars(result)}
            span.set_attribute("output.value", written(said))
            return result

    setattr(owner, method, recorded)


def _switch_on() -> None:
    framework = import_module("crewai")
    _skip_opening_of_stream(framework.Crew)
    _skip_opening_of_stream(framework.Flow)
    _record(framework.Crew, "akickoff", _crew)
    _record(framework.Task, "_aexecute_core", _task)
    _record(framework.Agent, "kickoff_async", _agent)


def _agent_in(span: "ReadableSpan") -> object:
    fields = span.attributes or {}
    return fields.get("graph.node.id") if "task_key" in fields or "agent.goal" in fields else None


def _ignores(span: "ReadableSpan") -> bool:
    tracer = tracer_of(span)
    # Its usage statistics, and the second record of a run that it makes for its own platform.
    if tracer == "crewai.telemetry" or tracer == span.resource.attributes.get("service.name") == "crewai":
        return True
    return getattr(_listener(), "_create_llm_spans", False) and is_recorded_by_caller(
        tracer, [replace(LAYER, covers=("crewai.",))]
    )


LAYER = Layer(
    name="CrewAI",
    package="crewai",
    module="crewai",
    instrumentor=("crewai", "CrewAIInstrumentor"),
    switch_on=_switch_on,
    defaults={"CREWAI_DISABLE_TELEMETRY": "true", "CREWAI_TRACING_ENABLED": "false"},
    clients=("openai",),
    agent_in=_agent_in,
    ignores=_ignores,
)
