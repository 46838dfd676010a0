"""A program with a provider, an exporter and an instrumentor of its own. It prints what its exporter got.

python own_tracing.py FRAMEWORK
"""

from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from uses import framework, plain

provider, exporter = TracerProvider(), InMemorySpanExporter()
provider.add_span_processor(SimpleSpanProcessor(exporter))
trace.set_tracer_provider(provider)
framework.instrument()
plain()

names = {span.context.span_id: span.name for span in exporter.get_finished_spans()}
for line in sorted(
    f"{span.name} in {span.parent and names[span.parent.span_id]}: {sorted(span.attributes)}"
    for span in exporter.get_finished_spans()
):
    print(line)
