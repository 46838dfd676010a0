from .layer import Layer, tracer_of

LAYER = Layer(
    name="AutoGen",
    package="autogen-agentchat",
    module="autogen_agentchat",
    instrumentor=("autogen_agentchat", "AutogenAgentChatInstrumentor"),
    covers=("autogen_ext.models.openai.",),
    ignores=lambda span: span.name.startswith("create_agent ") and tracer_of(span) == "autogen-core",
)
