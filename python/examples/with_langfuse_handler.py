"""Runs a LangChain example as a program would that traces with Langfuse's callback handler. Nothing is sent to Langfuse.

python with_langfuse_handler.py langgraph_subagents
"""

import runpy
import sys
from contextvars import ContextVar

from langchain_core.tracers.context import register_configure_hook
from langfuse import Langfuse
from langfuse.langchain import CallbackHandler
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

Langfuse(public_key="any", secret_key="any", base_url="http://127.0.0.1:0", span_exporter=InMemorySpanExporter())
# This is as if each call were given `config={"callbacks": [handler]}`.
handler = ContextVar("langfuse", default=None)
handler.set(CallbackHandler())
register_configure_hook(handler, inheritable=True)
runpy.run_module(sys.argv[1], run_name="__main__")
