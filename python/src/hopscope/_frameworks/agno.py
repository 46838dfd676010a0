from .layer import Layer

LAYER = Layer(
    name="Agno",
    package="agno",
    module="agno",
    instrumentor=("agno", "AgnoInstrumentor"),
    covers=("agno.models.",),
    defaults={"AGNO_TELEMETRY": "false"},
)
