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
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import Event, ReadableSpan
from opentelemetry.sdk.trace.export import SpanExporter, SpanExportResult
from opentelemetry.trace import Link, Status

from ._http import post
from ._names import RECORD
from ._redaction import FINGERPRINTS_HEADER, SpanRedaction, new_fingerprints
from ._settings import settings
from ._warnings import warn

_MAX_REQUEST_BYTES = 64 * 2**20
_RETRY_SECONDS = 60
#: How long a flush waits for a receiver that has answered before, and so may be restarting.
_FLUSH_SECONDS = 10
#: How long a first reply may take, unless it is known that the receiver is there.
_STRANGER_SECONDS = 5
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
    """A span as it is now, redacted and fit to send. `changes` set attributes, or with `None` drop them."""

    def __init__(self, span: ReadableSpan, changes: Mapping[str, Any] | None = None, end_time: int | None = None) -> None:
        attributes = {**(span.attributes or {}), **(changes or {})}
        kept = {key: value for key, value in attributes.items() if value is not None}
        redaction = SpanRedaction(span.context.trace_id)

        def text(value: str, field: str) -> str:
            return redaction.text(_encodable(value), field)

        def fields(values: Mapping[str, Any] | None, prefix: str) -> dict[str, Any]:
            return redaction.attributes(_encodable(values), prefix)

        resource = fields(span.resource.attributes, "resource.")
        kept = fields(kept, "")
        super().__init__(
            name=text(span.name, "name"),
            context=span.context,
            parent=span.parent,
            resource=Resource(resource, span.resource.schema_url),
            events=[
                Event(text(event.name, "events.name"), fields(event.attributes, "events."), event.timestamp)
                for event in span.events
            ],
            links=[Link(link.context, fields(link.attributes, "links.")) for link in span.links],
            kind=span.kind,
            status=Status(span.status.status_code, span.status.description and text(span.status.description, "status.message")),
            # Last, since it lists the other parts too.
            attributes=redaction.listed_in(kept),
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
        self._waiting = 0

    def count_waiting(self) -> int:
        """Counts one more span as queued, and gives about how many are."""
        self._waiting += 1
        return self._waiting

    @contextmanager
    def hurrying(self) -> Iterator[None]:
        """The program is waiting, so it is not held up for a receiver that has never been there."""
        self._deadline = monotonic() + (_FLUSH_SECONDS if self._has_answered else 0)
        try:
            yield
        finally:
            self._waiting = 0
            self._deadline = float("inf")

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        self._waiting -= len(spans)
        lacks_spans = {RECORD["missingSpans"]: "undelivered"}
        copies = [SpanCopy(span, lacks_spans if span.context.trace_id in self._broken_traces else None) for span in spans]
        # Fingerprints that do not fit in one header go with the same spans again, which the store merges.
        for prints in new_fingerprints(span.context.trace_id for span in spans) or [""]:
            self._send(copies, {FINGERPRINTS_HEADER: prints} if prints else {})
        return SpanExportResult.SUCCESS

    def _send(self, spans: Sequence[ReadableSpan], headers: Mapping[str, str]) -> None:
        body = encode_spans(spans).SerializeToString()
        result = self._post_patiently(body, headers) if len(body) <= _MAX_REQUEST_BYTES else _TOO_LARGE
        if result == _TOO_LARGE and (half := len(spans) // 2):
            self._send(spans[:half], headers)
            self._send(spans[half:], headers)
        elif result == _TOO_LARGE and (lighter := _without_longest(spans[0])):
            warn("A span is too large for the receiver, so it is sent without its longest values.")
            self._send([lighter], headers)
        elif isinstance(result, str) or result >= 300:
            self._warn(result)
            broken = [*self._broken_traces, *(span.context.trace_id for span in spans if span.end_time)]
            self._broken_traces = dict.fromkeys(broken[-10_000:])

    def _post_patiently(self, body: bytes, headers: Mapping[str, str]) -> int | str:
        """Gives the last attempt's status, or the kind of its failure."""
        headers = {**settings.headers, **headers, "content-type": "application/x-protobuf"}
        while True:
            result: int | str
            is_known = self._has_answered or settings.launcher
            try:
                result = post(settings.traces_url, body, headers, timeout=_RETRY_SECONDS if is_known else _STRANGER_SECONDS)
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
