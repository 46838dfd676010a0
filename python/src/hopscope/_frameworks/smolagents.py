from .layer import Layer

LAYER = Layer(
    name="smolagents",
    package="smolagents",
    module="smolagents",
    instrumentor=("smolagents", "SmolagentsInstrumentor"),
    covers=("smolagents.",),
)
