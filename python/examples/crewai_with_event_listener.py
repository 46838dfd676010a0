"""CrewAI's crew, in a program that has set up OpenInference to follow CrewAI's events."""

import os
import runpy

os.environ.update(CREWAI_DISABLE_TELEMETRY="true", CREWAI_TRACING_ENABLED="false", CREWAI_DISABLE_VERSION_CHECK="true")

from openinference.instrumentation.crewai import CrewAIInstrumentor
from opentelemetry.sdk.trace import TracerProvider

CrewAIInstrumentor().instrument(tracer_provider=TracerProvider(), use_event_listener=True)
runpy.run_module("crewai_crew")
