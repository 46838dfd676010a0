"""Posts spans to Hopscope.

OpenTelemetry's own exporter would take the program's proxy and headers, log each failure, hold up an exit and drop a large batch.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from http.client import HTTPException
from time import monotonic, sleep
from typing import Any
from urllib.parse import urlsplit

from opentelemetry.exporter.otlp.proto.common.trace_encoder import encode_spans
from opentelemetry.sdk.trace import Event, ReadableSpan
from opentelemetry.sdk.trace.export import SpanExporter, SpanExportResult
from opentelemetry.trace import Status

from ._http import post
from ._names import RECORD
from ._settings import settings
from ._warnings import warn

_MAX_REQUEST_BYTES = 64 * 2**20
_RETRY_SECONDS = 60
#: How long a flush waits for a receiver that has answered before, and so may be restarting.
_FLUSH_SECONDS = 10
_TOO_LARGE = 413
_BUSY = (429, 502, 503, 504)


def _encodable(value: Any) -> Any:
    """Protobuf refuses half of a surrogate pair, as in an emoji that was cut in two."""
    if isinstance(value, str):
        return value if value.isascii() else value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if isinstance(value, Mapping):
        return {key: _encodable(item) for key, item in dict(value).items()}
    return [_encodable(item) for item in value] if isinstance(value, list | tuple) else value


class SpanCopy(ReadableSpan):
    """A span as it is now, in the form in which it is sent. `changes` set attributes, or with `None` drop them."""

    def __init__(self, span: ReadableSpan, changes: Mapping[str, Any] | None = None, end_time: int | None = None) -> None:
        attributes = {**(span.attributes or {}), **(changes or {})}
        kept = {key: value for key, value in attributes.items() if value is not None}
        super().__init__(
            name=_encodable(span.name),
            context=span.context,
            parent=span.parent,
            resource=span.resource,
            attributes=_encodable(kept),
            events=[Event(event.name, _encodable(event.attributes), event.timestamp) for event in span.events],
            links=span.links,
            kind=span.kind,
            status=Status(span.status.status_code, _encodable(span.status.description)),
            start_time=span.start_time,
            end_time=span.end_time or end_time,
            instrumentation_scope=span.instrumentation_scope,
        )
        self._dropped = span.dropped_attributes + sum(value is None for value in (changes or {}).values())

    @property
    def dropped_attributes(self) -> int:
        return self._dropped


def _without_longest(span: ReadableSpan) -> ReadableSpan | None:
    lengths = {key: len(str(value)) for key, value in (span.attributes or {}).items()}
    longest = max(lengths.values(), default=0)
    return SpanCopy(span, {key: None for key in lengths if lengths[key] > longest / 2}) if longest > 1000 else None


class Exporter(SpanExporter):
    def __init__(self) -> None:
        self._has_answered = False
        self._failing_since: float | None = None
        self._deadline = float("inf")
        self._broken_traces: dict[int, None] = {}

    @contextmanager
    def hurrying(self) -> Iterator[None]:
        """The program is waiting, so it is not held up for a receiver that has never been there."""
        self._deadline = monotonic() + (_FLUSH_SECONDS if self._has_answered else 0)
        try:
            yield
        finally:
            self._deadline = float("inf")

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        lacks_spans = {RECORD["missingSpans"]: "undelivered"}
        self._send([SpanCopy(span, lacks_spans if span.context.trace_id in self._broken_traces else None) for span in spans])
        return SpanExportResult.SUCCESS

    def _send(self, spans: Sequence[ReadableSpan]) -> None:
        body = encode_spans(spans).SerializeToString()
        result = self._post_patiently(body) if len(body) <= _MAX_REQUEST_BYTES else _TOO_LARGE
        if result == _TOO_LARGE and (half := len(spans) // 2):
            self._send(spans[:half])
            self._send(spans[half:])
        elif result == _TOO_LARGE and (lighter := _without_longest(spans[0])):
            warn("A span is too large for the receiver, so it is sent without its longest values.")
            self._send([lighter])
        elif isinstance(result, str) or result >= 300:
            self._warn(result)
            broken = [*self._broken_traces, *(span.context.trace_id for span in spans if span.end_time)]
            self._broken_traces = dict.fromkeys(broken[-10_000:])

    def _post_patiently(self, body: bytes) -> int | str:
        """Gives the last attempt's status, or the kind of its failure."""
        headers = {**settings.headers, "content-type": "application/x-protobuf"}
        while True:
            result: int | str
            try:
                result = post(settings.traces_url, body, headers, timeout=_RETRY_SECONDS if self._has_answered else 5)
                self._has_answered = True
            except (OSError, HTTPException, ValueError) as error:
                result = "no answer" if isinstance(error, OSError) else "not an HTTP receiver"
            if isinstance(result, int) and result not in _BUSY:
                self._failing_since = None
                return result
            self._failing_since = self._failing_since or monotonic()
            if not self._has_answered:
                self._warn(result)
            if monotonic() >= min(self._deadline, self._failing_since + _RETRY_SECONDS):
                return result
            sleep(0.25)

    @staticmethod
    def _warn(result: int | str) -> None:
        host = urlsplit(settings.traces_url).netloc.rpartition("@")[2]
        if isinstance(result, str):
            cause, remedy = result, "Start hopscope, or set OTEL_EXPORTER_OTLP_ENDPOINT to its address."
        elif result == 401:
            cause, remedy = "status 401", "Set OTEL_EXPORTER_OTLP_HEADERS to the access token, as hopscope printed it."
        else:
            cause, remedy = f"status {result}", "The terminal in which hopscope runs says why."
        warn(f"Spans were not delivered to {host} ({cause}). {remedy}")
