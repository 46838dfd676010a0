from .layer import Layer

LAYER = Layer(
    name="Strands",
    package="strands-agents",
    module="strands",
    covers=("strands.models.",),
)
