from .layer import Layer

LAYER = Layer(
    name="Google ADK",
    package="google-adk",
    module="google.adk",
    covers=("google.adk.models.",),
)
