"""AutoGen's swarm, in a program that has set up OpenInference for itself."""

import runpy

from openinference.instrumentation.autogen_agentchat import AutogenAgentChatInstrumentor
from opentelemetry.sdk.trace import TracerProvider

AutogenAgentChatInstrumentor().instrument(tracer_provider=TracerProvider())
runpy.run_module("autogen_swarm")
