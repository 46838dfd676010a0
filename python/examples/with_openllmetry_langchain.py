"""Runs a LangChain example as a program would that traces with OpenLLMetry.

python with_openllmetry_langchain.py langgraph_graph
"""

import runpy
import sys

from opentelemetry import trace
from opentelemetry.instrumentation.langchain import LangchainInstrumentor
from opentelemetry.sdk.trace import TracerProvider

trace.set_tracer_provider(TracerProvider())
LangchainInstrumentor().instrument()
runpy.run_module(sys.argv[1], run_name="__main__")
