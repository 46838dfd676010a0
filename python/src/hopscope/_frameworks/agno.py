from .layer import Layer, is_agent_span

LAYER = Layer(
    name="Agno",
    package="agno",
    module="agno",
    instrumentor=("agno", "AgnoInstrumentor"),
    covers=("agno.models.",),
    agent_in=lambda span: is_agent_span(span, "agno") and (span.attributes or {}).get("agent.name"),
    defaults={"AGNO_TELEMETRY": "false"},
)
