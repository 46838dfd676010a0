import asyncio
import dataclasses
import hashlib
import inspect
import json

import pytest
from opentelemetry import baggage, context, trace

import hopscope

library = trace.get_tracer("some.library")


def agent_fields(span):
    return tuple(span.attributes.get(key) for key in ("agent_id", "agent_role", "parent_agent_id"))


def output_of(span):
    return json.loads(span.attributes["gen_ai.output.messages"])[0]["parts"][0]["content"]


def test_turns_nest_and_mark_the_spans_of_other_libraries(finished):
    with hopscope.task("Plan a trip", id="t-1", budget={"tokens": 500}), hopscope.agent("planner", role="Planner"):
        library.start_span("before").end()
        with hopscope.handoff("booker", reason="It can book.", payload={"city": "Köln"}):
            library.start_span("inside").end()
        library.start_span("after").end()
    library.start_span("outside").end()

    spans = finished()
    assert agent_fields(spans["before"]) == agent_fields(spans["after"]) == ("planner", "Planner", None)
    assert agent_fields(spans["inside"]) == ("booker", None, "planner")
    assert spans["inside"].attributes["task.id"] == "t-1"
    assert not spans["outside"].attributes
    assert spans["inside"].parent.span_id == spans["invoke_agent booker"].context.span_id
    assert (spans["task"].attributes["task.goal"], spans["task"].attributes["budget.tokens"]) == ("Plan a trip", 500)
    turn = spans["invoke_agent booker"].attributes
    assert (turn["handoff.payload"], turn["delegation.reason"]) == ('{"city":"Köln"}', "It can book.")
    assert turn["input.hash"] == "sha256:" + hashlib.sha256('{"city":"Köln"}'.encode()).hexdigest()


def test_a_framework_starts_an_agent_of_its_own_inside_ours(finished):
    with hopscope.agent("lead"), library.start_as_current_span("theirs", attributes={"gen_ai.agent.name": "writer"}):
        library.start_span("call").end()
        with hopscope.agent("checker"):
            library.start_span("check").end()

    assert agent_fields(finished()["call"]) == ("writer", None, "lead")
    assert agent_fields(finished()["check"]) == ("checker", None, "writer")


def test_a_framework_may_name_its_agent_after_the_span_has_started(finished):
    with hopscope.agent("lead", role="Lead"):
        with library.start_as_current_span("writing") as span:
            span.set_attribute("gen_ai.agent.name", "writer")
            library.start_span("call").end()
        with library.start_as_current_span("checking") as span:
            span.set_attribute("gen_ai.agent.name", "checker")

    assert [agent_fields(finished()[name]) for name in ("writing", "call", "checking")] == [
        ("writer", None, "lead"),
        ("writer", None, "lead"),
        ("checker", None, "lead"),
    ]


def test_a_span_that_is_started_from_its_parent_alone_is_marked(finished):
    with hopscope.agent("lead"):
        parent = library.start_span("parent")
    library.start_span("child", trace.set_span_in_context(parent, context.Context())).end()

    assert agent_fields(finished()["child"]) == ("lead", None, None)


def test_concurrent_turns_keep_apart(finished):
    async def work(name, mine, other):
        async with hopscope.agent(name):
            mine.set()
            await other.wait()
            library.start_span(f"call of {name}").end()

    async def main():
        first, second = asyncio.Event(), asyncio.Event()
        async with hopscope.agent("lead"):
            await asyncio.gather(work("a", first, second), work("b", second, first))

    asyncio.run(main())
    assert [agent_fields(finished()[f"call of {name}"]) for name in "ab"] == [("a", None, "lead"), ("b", None, "lead")]


def test_one_recording_serves_blocks_that_overlap(finished):
    shared = hopscope.agent("worker")

    async def work(name, leaves):
        async with shared as turn:
            turn.span.update_name(name)
            await leaves.wait()
        return name in finished()

    async def main():
        events = {"first": asyncio.Event(), "second": asyncio.Event()}
        tasks = {name: asyncio.create_task(work(name, event)) for name, event in events.items()}
        await asyncio.sleep(0)
        for name, event in events.items():
            event.set()
            assert await tasks[name]

    asyncio.run(main())


def test_decorators_record_arguments_and_results(finished):
    @hopscope.tool_call()
    def price(item: str, count=1):
        """Gives a price."""
        return {"eur": 4 * count}

    class Desk:
        @hopscope.task()
        @hopscope.agent("clerk")
        async def answer(self, question):
            return f"{price('tea', count=2)['eur']} EUR"

    assert asyncio.run(Desk().answer("Two teas?")) == "8 EUR"
    spans = finished()
    assert spans["answer"].attributes["task.goal"] == spans["invoke_agent clerk"].attributes["handoff.payload"] == "Two teas?"
    assert output_of(spans["answer"]) == output_of(spans["invoke_agent clerk"]) == "8 EUR"
    tool = spans["execute_tool price"].attributes
    assert (tool["gen_ai.tool.call.arguments"], tool["gen_ai.tool.call.result"]) == ('{"item":"tea","count":2}', '{"eur":8}')
    assert (price.__doc__, str(inspect.signature(price))) == ("Gives a price.", "(item: str, count=1)")
    assert inspect.iscoroutinefunction(Desk.answer)


def test_a_generator_is_recorded_to_its_end_and_its_reader_is_not(finished):
    @hopscope.agent("writer")
    def write():
        ending = yield "Hello, "
        library.start_span("inside").end()
        yield ending

    stream = write()
    next(stream)
    library.start_span("reader").end()
    assert [stream.send("world"), *stream] == ["world"]

    assert [agent_fields(finished()[name])[0] for name in ("inside", "reader")] == ["writer", None]
    assert output_of(finished()["invoke_agent writer"]) == "Hello, world"


def test_an_async_generator_that_is_closed_early_cleans_up_and_counts_as_cancelled(finished):
    @hopscope.agent("writer")
    async def write():
        try:
            yield "a"
            yield "b"
        finally:
            library.start_span("clean-up").end()

    async def main():
        assert [item async for item in write()] == ["a", "b"]
        assert output_of(finished()["invoke_agent writer"]) == "ab"
        stream = write()
        await anext(stream)
        await stream.aclose()

    asyncio.run(main())
    assert finished()["invoke_agent writer"].attributes["stop.reason"] == "cancelled"
    assert finished()["clean-up"].parent.span_id == finished()["invoke_agent writer"].context.span_id


@pytest.mark.parametrize(
    ("error", "reason", "code"),
    [
        (ValueError("no such order"), "error", "ValueError"),
        (SystemExit(3), "error", "SystemExit"),
        (SystemExit(0), "completed", None),
        (asyncio.CancelledError(), "cancelled", None),
        (KeyboardInterrupt(), "cancelled", None),
    ],
)
def test_what_is_raised_is_recorded_and_raised_again(finished, error, reason, code):
    with pytest.raises(type(error)) as raised, hopscope.agent("lead"):
        raise error

    span = finished()["invoke_agent lead"]
    assert raised.value is error
    assert (span.attributes["stop.reason"], span.attributes.get("error.code")) == (reason, code)
    assert span.status.is_ok == (code is None)


def test_a_merge_names_its_results(finished):
    with hopscope.agent("policy") as policy:
        policy.stop("truncated")
    with hopscope.agent("faq") as faq:
        pass
    with hopscope.merge(model="m", params={"temperature": 0}) as merge:
        merge.select(policy, policy.id)
        merge.exclude(faq, "Out of date")
        merge.conflict(policy, faq.id, "60 or 30 days", "Policy wins.")
        merge.review("approved")

    assert finished()["invoke_agent policy"].attributes["stop.reason"] == "truncated"
    assert dict(finished()["merge"].attributes) == {
        "merge.model_id": "m",
        "merge.model_params": '{"temperature":0}',
        "merge.human_review": "approved",
        "merge.selected_output_refs": f'["{policy.id}"]',
        "merge.excluded_output_refs": f'["{faq.id}"]',
        "merge.exclusion_reason": '["Out of date"]',
        "merge.conflicts": f'[{{"a":"{policy.id}","b":"{faq.id}","description":"60 or 30 days","resolution":"Policy wins."}}]',
        "stop.reason": "completed",
    }


def test_a_model_call_keeps_messages_and_tokens(finished):
    with hopscope.model_call("m", messages=[{"role": "user", "content": "Hi"}], params={"temperature": 0.5}) as call:
        call.usage(input=12, output=0)
        call.output({"role": "assistant", "content": "Hello"})

    attributes = finished()["chat m"].attributes
    assert attributes["gen_ai.input.messages"] == '[{"role":"user","content":"Hi"}]'
    assert attributes["gen_ai.output.messages"] == '[{"role":"assistant","content":"Hello"}]'
    assert [attributes[f"gen_ai.{key}"] for key in ("request.temperature", "usage.input_tokens", "usage.output_tokens")] == [
        0.5,
        12,
        0,
    ]


@dataclasses.dataclass
class Order:
    id: int
    internal: str = dataclasses.field(default="hidden", repr=False)


class Unprintable:
    def __repr__(self):
        raise RuntimeError


def ring():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("value", "start"),
    [
        (Order(7), '{"id":7}'),
        ({2**70}, f"[{2**70}]"),
        (ring(), "[[...]]"),
        (float("nan"), "nan"),
        (Unprintable(), "<test_record."),
    ],
    ids=range(5),
)
def test_any_value_can_be_a_payload(finished, value, start):
    with hopscope.agent("lead", payload=value):
        pass

    assert finished()["invoke_agent lead"].attributes["handoff.payload"].startswith(start)


def test_an_iterator_that_is_passed_or_returned_is_not_used_up(finished):
    assert list(hopscope.agent("lead")(lambda items: items)(iter([1, 2]))) == [1, 2]


@pytest.mark.parametrize(
    "as_sent", [dict, lambda headers: [(key.upper().encode(), value.encode()) for key, value in headers.items()]]
)
def test_a_message_carries_the_run_across_a_queue(finished, as_sent):
    token = context.attach(baggage.set_baggage("user", "ann"))
    with hopscope.task("Refund", id="t 1", tenant="Acme, Inc.", workflow="refunds"), hopscope.agent("büro") as sender:
        headers = hopscope.inject(to="fraud")
    context.detach(token)
    received = hopscope.extract(as_sent(headers))
    with hopscope.agent("unrelated"), hopscope.agent("fraud", received=received):
        library.start_span("check").end()

    turn, check = finished()["invoke_agent fraud"], finished()["check"]
    assert "baggage" not in headers
    assert (received.task_id, received.sender, received.to) == ("t 1", "büro", "fraud")
    assert (trace.format_span_id(turn.parent.span_id), turn.attributes["traceparent"]) == (sender.id, headers["traceparent"])
    assert (agent_fields(check), check.attributes["task.id"]) == (("fraud", None, "büro"), "t 1")
    assert dict(check.context.trace_state) == {"tenant": "Acme%2C%20Inc.", "workflow": "refunds"}


@pytest.mark.parametrize("headers", [None, {}, {"traceparent": "nonsense", "other": None}])
def test_a_message_without_a_context_starts_a_trace(finished, headers):
    with hopscope.agent("consumer"), hopscope.agent("fraud", received=hopscope.extract(headers)):
        pass

    turn = finished()["invoke_agent fraud"]
    assert turn.parent is None
    assert "traceparent" not in turn.attributes


def test_a_tenant_that_does_not_fit_is_left_out_and_not_cut(finished, caplog):
    with hopscope.task("Refund", tenant="ü" * 50, workflow="refunds"):
        pass

    assert dict(finished()["task"].context.trace_state) == {"workflow": "refunds"}
    assert "The tenant is left out" in caplog.text


def test_mistakes_are_named():
    with pytest.raises(TypeError, match=r"write @hopscope\.task\(\)"):
        hopscope.task(lambda: None)
    with pytest.raises(TypeError, match="'rol'"):
        hopscope.agent("lead", rol="Planner")
    with pytest.raises(LookupError, match="No step"):
        hopscope.current_step()
