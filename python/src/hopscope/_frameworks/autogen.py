from importlib import import_module

from .layer import Layer, tracer_of


def _leave_calls_to_clients() -> None:
    """OpenInference's span of an AutoGen model call lacks the settings and most tools, and it knows only OpenAI's client."""
    instrumentor = import_module("openinference.instrumentation.autogen_agentchat").AutogenAgentChatInstrumentor()
    for owner, method, original in instrumentor._originals:
        if method in ("create", "create_stream"):
            setattr(owner, method, original)


LAYER = Layer(
    name="AutoGen",
    package="autogen-agentchat",
    module="autogen_agentchat",
    instrumentor=("autogen_agentchat", "AutogenAgentChatInstrumentor"),
    switch_on=_leave_calls_to_clients,
    clients=("openai",),
    ignores=lambda span: span.name.startswith("create_agent ") and tracer_of(span) == "autogen-core",
)
