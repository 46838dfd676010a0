"""The run record: tasks, turns, hand-offs, calls and merges. Each works with `with`, `async with`, and as a decorator."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypedDict
from uuid import uuid4

from opentelemetry.trace import SpanKind
from typing_extensions import Unpack

from ._carrier import Received
from ._names import AGENT_NAME, OPERATION, RECORD
from ._recording import Call, Recording
from ._scope import scope_of, with_scope
from ._steps import Merge, ModelCall, Step, ToolCall, payload_fields


class Budget(TypedDict, total=False):
    tokens: int
    usd: float
    seconds: float


class A2A(TypedDict, total=False):
    task_id: str
    state: str
    method: str


class Configuration(TypedDict, total=False):
    """What it takes to run a turn or a merge again."""

    prompt_id: str
    model: str
    params: Mapping[str, object]


def _given(value: object, fallback: object) -> object:
    return fallback if value is None else value


def _check_name(name: object, usage: str) -> None:
    if callable(name):
        raise TypeError(f"The decorator needs its parentheses: write @hopscope.{usage}.")


def task(
    goal: str | None = None,
    *,
    name: str | None = None,
    id: str | None = None,
    budget: Budget | None = None,
    tenant: str | None = None,
    workflow: str | None = None,
) -> Recording[Step]:
    """Records one run. As a decorator, its default goal is the function's input. Nothing enforces the budget."""
    _check_name(goal, "task()")

    def begin(call: Call) -> Step:
        outer, limits = scope_of(), budget or {}
        scope = replace(outer, task_id=id or str(uuid4()), tenant=tenant or outer.tenant, workflow=workflow or outer.workflow)
        fields = {
            OPERATION: "invoke_workflow",
            RECORD["taskGoal"]: _given(goal, call.input),
            RECORD["budgetTokens"]: limits.get("tokens"),
            RECORD["budgetUsd"]: limits.get("usd"),
            RECORD["budgetSeconds"]: limits.get("seconds"),
        }
        return Step(name or call.name or "task", fields, with_scope(scope))

    return Recording(begin)


def agent(
    name: str,
    *,
    role: str | None = None,
    reason: str | None = None,
    payload: object = None,
    received: Received | None = None,
    a2a: A2A | None = None,
    **configuration: Unpack[Configuration],
) -> Recording[Step]:
    """Records one turn of an agent. Every span inside it is marked with the agent.

    Args:
        name: The agent's name in the graph.
        reason: Why this agent was chosen.
        payload: What it was given. As a decorator, the default is the function's input.
        received: What `extract` found in the message that starts this turn.
    """
    _check_name(name, 'agent("name")')
    settings = _configuration_fields(configuration, "promptId", "modelId", "modelParams")

    def begin(call: Call) -> Step:
        outer, request = received.context if received else None, a2a or {}
        handed = payload_fields("input", RECORD["handoffPayload"], _given(payload, call.input))
        fields = {
            OPERATION: "invoke_agent",
            AGENT_NAME: name,
            **handed,
            **settings,
            RECORD["taskDescriptionHash"]: handed.get(RECORD["inputHash"]),
            RECORD["delegationReason"]: reason,
            RECORD["traceparent"]: received and received.traceparent,
            RECORD["a2aTaskId"]: request.get("task_id"),
            RECORD["a2aTaskState"]: request.get("state"),
            RECORD["a2aMethod"]: request.get("method"),
        }
        within = with_scope(scope_of(outer).entered_by(name, role), outer)
        return Step(f"invoke_agent {name}", fields, within, SpanKind.CONSUMER if received else SpanKind.INTERNAL)

    return Recording(begin)


def _configuration_fields(configuration: Configuration, *names: str) -> dict[str, object]:
    keys = Configuration.__annotations__
    if unknown := configuration.keys() - keys:
        raise TypeError(f"Unexpected keyword argument {min(unknown)!r}.")
    return {RECORD[name]: configuration.get(key) for name, key in zip(names, keys, strict=True)}


def handoff(
    to: str, *, reason: str, payload: object = None, role: str | None = None, **configuration: Unpack[Configuration]
) -> Recording[Step]:
    """Passes work from the current agent to another, and records that one's turn."""
    return agent(to, role=role, reason=reason, payload=payload, **configuration)


def merge(name: str = "merge", **configuration: Unpack[Configuration]) -> Recording[Merge]:
    """Records the step that combines several results."""
    _check_name(name, "merge()")
    fields = _configuration_fields(configuration, "mergePromptId", "mergeModelId", "mergeModelParams")
    return Recording(lambda _: Merge(name, fields))


def model_call(
    model: str,
    *,
    provider: str | None = None,
    messages: Sequence[object] | None = None,
    params: Mapping[str, object] | None = None,
) -> Recording[ModelCall]:
    """Records a model call that no instrumentation sees. As a decorator, it takes the function's `messages` argument."""
    _check_name(model, 'model_call("model")')

    def begin(call: Call) -> ModelCall:
        fields = {
            **{f"gen_ai.request.{name}": value for name, value in (params or {}).items()},
            **payload_fields("input", "gen_ai.input.messages", _given(messages, call.arguments.get("messages"))),
            OPERATION: "chat",
            "gen_ai.request.model": model,
            "gen_ai.provider.name": provider,
        }
        return ModelCall(f"chat {model}", fields, kind=SpanKind.CLIENT)

    return Recording(begin)


def tool_call(name: str | None = None, *, arguments: object = None, call_id: str | None = None) -> Recording[Step]:
    """Records a tool call. As a decorator, it takes the function's name and arguments."""
    _check_name(name, "tool_call()")

    def begin(call: Call) -> Step:
        tool = name or call.name or "tool"
        fields = {
            **payload_fields("input", "gen_ai.tool.call.arguments", _given(arguments, call.arguments if call.name else None)),
            OPERATION: "execute_tool",
            "gen_ai.tool.name": tool,
            "gen_ai.tool.call.id": call_id,
        }
        return ToolCall(f"execute_tool {tool}", fields)

    return Recording(begin)
