"""Records runs of LLM agents for the Hopscope viewer."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._setup import flush, setup

if TYPE_CHECKING:
    from ._carrier import Received, extract, inject
    from ._record import agent, handoff, merge, model_call, task, tool_call
    from ._scope import set_agent
    from ._steps import Merge, ModelCall, Step, current_step
else:
    # `hopscope run` loads this package into every Python process, also where OpenTelemetry is missing or never used.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'hopscope' has no attribute {name!r}")
        modules = (import_module(f"._{part}", __name__) for part in ("record", "carrier", "scope", "steps"))
        return next(getattr(module, name) for module in modules if hasattr(module, name))


__all__ = [
    "Merge",
    "ModelCall",
    "Received",
    "Step",
    "agent",
    "current_step",
    "extract",
    "flush",
    "handoff",
    "inject",
    "merge",
    "model_call",
    "set_agent",
    "setup",
    "task",
    "tool_call",
]
