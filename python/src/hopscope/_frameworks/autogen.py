from .layer import Layer

LAYER = Layer(
    name="AutoGen",
    package="autogen-agentchat",
    module="autogen_agentchat",
    instrumentor=("autogen_agentchat", "AutogenAgentChatInstrumentor"),
    covers=("autogen_ext.models.openai.",),
)
