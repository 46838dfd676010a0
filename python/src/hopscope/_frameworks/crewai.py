from .layer import Layer

LAYER = Layer(
    name="CrewAI",
    package="crewai",
    module="crewai",
    instrumentor=("crewai", "CrewAIInstrumentor"),
    defaults={"CREWAI_DISABLE_TELEMETRY": "true", "CREWAI_TRACING_ENABLED": "false"},
    ignored_tracers=("crewai.telemetry",),
)
