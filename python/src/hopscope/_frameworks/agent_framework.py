from .layer import Layer

LAYER = Layer(
    name="Microsoft Agent Framework",
    package="agent-framework-core",
    module="agent_framework",
    covers=("agent_framework",),
)
