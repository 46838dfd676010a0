from .layer import Layer

LAYER = Layer(
    name="The OpenAI Agents SDK",
    package="openai-agents",
    module="agents",
    instrumentor=("openai_agents", "OpenAIAgentsInstrumentor"),
    covers=("agents.models.", "agents.extensions.models."),
)
