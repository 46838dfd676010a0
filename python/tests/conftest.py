import os
import subprocess
import sys
import textwrap
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from opentelemetry import trace
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

SOURCE = Path(__file__).parent.parent / "src"

_memory = InMemorySpanExporter()
_provider = TracerProvider()
_provider.add_span_processor(SimpleSpanProcessor(_memory))
trace.set_tracer_provider(_provider)


@pytest.fixture
def finished():
    """A function that gives, by name, the spans that this process's own exporter has got."""
    _memory.clear()
    return lambda: {span.name: span for span in _memory.get_finished_spans()}


def _plain(span, resource):
    def fields(pairs):
        return {pair.key: getattr(pair.value, pair.value.WhichOneof("value")) for pair in pairs}

    return SimpleNamespace(
        name=span.name,
        id=span.span_id.hex(),
        parent=span.parent_span_id.hex(),
        trace=span.trace_id.hex(),
        state=span.trace_state,
        has_ended=span.end_time_unix_nano > 0,
        attributes=fields(span.attributes),
        resource=fields(resource.attributes),
        raw=span,
    )


class Receiver(ThreadingHTTPServer):
    """Takes OTLP/HTTP as protobuf. `refuse(body)` may give a status to answer with instead."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.records, self.headers = [], []
        self.refuse = lambda body: None

    @property
    def spans(self):
        """By name, the last record of each span."""
        return {record.name: record for record in self.records}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        is_otlp = self.path == "/v1/traces" and self.headers["content-type"] == "application/x-protobuf"
        status = self.server.refuse(body) or 200 if is_otlp else 404
        if status == 200:
            self.server.headers.append(self.headers)
            for group in ExportTraceServiceRequest.FromString(body).resource_spans:
                self.server.records += [_plain(span, group.resource) for scope in group.scope_spans for span in scope.spans]
        self.send_response(status)
        self.send_header("content-length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def receiver():
    with Receiver() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def run(receiver, tmp_path):
    """Runs a program that has imported `hopscope` and `trace`, and whose exporters point at the receiver."""

    def run_program(code, **variables):
        program = tmp_path / "app.py"
        program.write_text(f"import hopscope\nfrom opentelemetry import trace\n{textwrap.dedent(code)}", encoding="utf-8")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("OTEL_", "HOPSCOPE_"))}
        env = {**inherited, "PYTHONPATH": str(SOURCE), "OTEL_EXPORTER_OTLP_ENDPOINT": receiver.url, **variables}
        return subprocess.run([sys.executable, program], env=env, capture_output=True, text=True, timeout=120, check=False)

    return run_program
