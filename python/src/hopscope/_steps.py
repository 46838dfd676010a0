"""The spans of the run record, while they are being written."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from traceback import format_exception
from typing import Literal

from opentelemetry import context, trace
from opentelemetry.context import Context

from ._names import RECORD, TRACER_NAME
from ._redaction import SpanRedaction
from ._scope import scope_of
from ._spans import watch_spans
from ._text import hash_of, written

Fields = Mapping[str, object]


def payload_fields(side: Literal["input", "output"], key: str, value: object) -> dict[str, object]:
    if value is None:
        return {}
    text = written(value)
    return {key: text, RECORD[f"{side}Hash"]: hash_of(text)}


def _attributes(fields: Fields) -> dict[str, str | bool | int | float]:
    def fits(value: object) -> bool:
        return isinstance(value, float) or (isinstance(value, int) and abs(value) < 2**63)

    return {
        key: value if isinstance(value, int | float) and fits(value) else written(value)
        for key, value in fields.items()
        if value is not None
    }


class Step:
    """A span that is being recorded. Whatever is written through it is redacted first."""

    def __init__(
        self, name: str, fields: Fields, within: Context | None = None, kind: trace.SpanKind = trace.SpanKind.INTERNAL
    ) -> None:
        watch_spans()
        self._redaction = redaction = SpanRedaction(trace.get_current_span(within).get_span_context().trace_id)
        # Given at the start, so that samplers and the start record see them.
        attributes = redaction.attributes(_attributes({**scope_of(within).attributes(), **fields}))
        name = redaction.text(name, "name")
        #: The OpenTelemetry span.
        self.span = trace.get_tracer(TRACER_NAME).start_span(name, within, kind, redaction.listed_in(attributes))
        redaction.started(self.span.get_span_context().trace_id)
        self._within = trace.set_span_in_context(self.span, within)
        self._has_output = False
        self._stop_reason: str | None = None

    @property
    def id(self) -> str:
        """The span id, by which a merge refers to this step's result."""
        return trace.format_span_id(self.span.get_span_context().span_id)

    def set(self, attributes: Fields) -> None:
        """Adds attributes. Lists and objects are written as JSON."""
        if self.span.is_recording():
            self.span.set_attributes(self._redaction.listed_in(self._redaction.attributes(_attributes(attributes))))

    def output(self, value: object) -> None:
        """Records the result. In a decorated function it takes the place of the return value."""
        self._has_output = True
        if value is not None and self.span.is_recording():
            self.set(self._output_fields(value))

    def stop(self, reason: str) -> None:
        """Says why the step ended: `truncated`, `budget_exhausted`, `cancelled`, `human_override`, or a finish reason."""
        self._stop_reason = reason

    def _output_fields(self, value: object) -> Fields:
        text = written(value)
        message = {"role": "assistant", "parts": [{"type": "text", "content": text}]}
        return {"gen_ai.output.messages": [message], RECORD["outputHash"]: hash_of(text)}

    def _closing_fields(self) -> Fields:
        return {}

    @contextmanager
    def _current(self) -> Iterator[None]:
        token = context.attach(context.set_value(_CURRENT, self, self._within))
        try:
            yield
        finally:
            context.detach(token)

    def _returned(self, value: object) -> None:
        if not self._has_output:
            self.output(value)

    def _end(self, error: BaseException | None) -> None:
        if isinstance(error, Exception) or (isinstance(error, SystemExit) and error.code):
            reason = "error"
            self._record_failure(error)
        else:
            reason = "completed" if error is None or isinstance(error, SystemExit) else "cancelled"
        self.set({**self._closing_fields(), RECORD["stopReason"]: self._stop_reason or reason})
        self.span.end()

    def _record_failure(self, error: BaseException) -> None:
        kind = type(error).__name__
        fields = {
            "exception.type": kind,
            "exception.message": str(error),
            "exception.stacktrace": "".join(format_exception(error)),
        }
        self.span.add_event("exception", self._redaction.attributes(_attributes(fields), "events."))
        self.span.set_status(trace.StatusCode.ERROR, self._redaction.text(f"{kind}: {error}", "status.message"))
        self.set({RECORD["errorCode"]: kind})


_CURRENT = context.create_key("hopscope.step")


def step_in_context() -> Step | None:
    step = context.get_value(_CURRENT)
    return step if isinstance(step, Step) else None


def current_step() -> Step:
    """The innermost step that is being recorded, as a decorated function needs it."""
    if (step := step_in_context()) is None:
        raise LookupError("No step is being recorded here. Call current_step() inside hopscope.task(), agent() or the like.")
    return step


class ModelCall(Step):
    def usage(self, *, input: int | None = None, output: int | None = None, cache_read: int | None = None) -> None:
        """Records token counts. `input` includes the tokens read from a cache."""
        counts = {"input": input, "output": output, "cache_read.input": cache_read}
        self.set({f"gen_ai.usage.{name}_tokens": count for name, count in counts.items()})

    def _output_fields(self, value: object) -> Fields:
        """A reply that is a message is kept as one, with its tool calls."""
        is_message = "role" in value if isinstance(value, Mapping) else hasattr(value, "role")
        return payload_fields("output", "gen_ai.output.messages", [value]) if is_message else super()._output_fields(value)


class ToolCall(Step):
    def _output_fields(self, value: object) -> Fields:
        return payload_fields("output", "gen_ai.tool.call.result", value)


def _id_of(result: Step | str) -> str:
    return result.id if isinstance(result, Step) else result


class Merge(Step):
    """The step that weighs several results. It names each by the step that produced it, or by that step's `id`."""

    def __init__(self, name: str, fields: Fields) -> None:
        super().__init__(name, fields)
        self._selected: dict[str, None] = {}
        self._excluded: dict[str, str] = {}
        self._conflicts: list[dict[str, str]] = []

    def select(self, *results: Step | str) -> None:
        self._selected.update(dict.fromkeys(map(_id_of, results)))

    def exclude(self, result: Step | str, reason: str) -> None:
        self._excluded[_id_of(result)] = reason

    def conflict(self, a: Step | str, b: Step | str, description: str, resolution: str | None = None) -> None:
        """Records that two results disagree, and the rule that settled it."""
        settled = {} if resolution is None else {"resolution": resolution}
        self._conflicts.append({"a": _id_of(a), "b": _id_of(b), "description": description, **settled})

    def review(self, verdict: Literal["approved", "edited", "rejected"]) -> None:
        self.set({RECORD["mergeHumanReview"]: verdict})

    def _closing_fields(self) -> Fields:
        return {
            RECORD["mergeSelected"]: list(self._selected),
            RECORD["mergeExcluded"]: list(self._excluded),
            RECORD["mergeExclusionReason"]: list(self._excluded.values()),
            RECORD["mergeConflicts"]: self._conflicts,
        }
