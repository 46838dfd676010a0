"""The ADK's example, in a program that has set up OpenInference for itself."""

import runpy

from openinference.instrumentation.google_adk import GoogleADKInstrumentor
from opentelemetry.sdk.trace import TracerProvider

GoogleADKInstrumentor().instrument(tracer_provider=TracerProvider())
runpy.run_module("adk_transfer")
