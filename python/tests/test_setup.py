import signal
import socket
import time

import pytest

OWN_EXPORTER = """
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor
        own = TracerProvider()
        own.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(formatter=lambda span: span.name + " ")))
        trace.set_tracer_provider(own)
"""


def test_a_program_with_no_provider_is_recorded(run, receiver):
    result = run("""
        hopscope.setup(tenant="acme")
        hopscope.setup(service="desk", tenant="acme")
        with hopscope.task("Why?"):
            trace.get_tracer("library").start_span("call", attributes={f"key.{n}": n for n in range(3000)}).end()
    """)

    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")
    records = sorted((record.name, record.has_ended) for record in receiver.records)
    assert records == [("call", True), ("task", False), ("task", True)]
    call = receiver.spans["call"]
    assert (call.attributes["key.0"], call.resource["service.name"], call.state) == (0, "desk", "tenant=acme")


@pytest.mark.parametrize("is_first", [True, False])
def test_the_programs_own_provider_keeps_its_spans_and_gets_none_of_ours(run, receiver, is_first):
    setup = "        hopscope.setup()\n"
    result = run(f"""{setup + OWN_EXPORTER if is_first else OWN_EXPORTER + setup}
        from hopscope._provider import provider
        with trace.get_tracer("app").start_as_current_span("theirs"):
            provider().get_tracer("framework").start_span("ours").end()
        own.shutdown()
    """)

    assert (result.stdout, result.stderr) == ("theirs ", "")
    assert [record.name for record in receiver.records] == ["ours", "theirs"]
    assert receiver.spans["ours"].parent == receiver.spans["theirs"].id


def test_threads_and_pools_stay_in_the_run(run, receiver):
    run("""
        import threading
        from concurrent.futures import ThreadPoolExecutor
        hopscope.setup()
        def work(name):
            trace.get_tracer("library").start_span(name).end()
        class Worker(threading.Thread):
            def run(self):
                work("subclass")
        pool = ThreadPoolExecutor(1)
        with hopscope.agent("lead"):
            for thread in (threading.Thread(target=work, args=["thread"]), Worker(), threading.Timer(0, work, ["timer"])):
                thread.start()
                thread.join()
            list(pool.map(work, ["pool"]))
        pool.submit(work, "later").result()
    """)

    spans = receiver.spans
    assert {spans[name].parent for name in ("thread", "subclass", "timer", "pool")} == {spans["invoke_agent lead"].id}
    assert spans["later"].parent == ""


@pytest.mark.parametrize(
    ("ending", "code", "reason"),
    [
        ("raise ValueError('no')", 1, "error"),
        ("sys.exit(3)", 3, "error"),
        ("os._exit(4)", 4, "cancelled"),
        ("os.kill(os.getpid(), signal.SIGTERM); time.sleep(60)", -signal.SIGTERM, "cancelled"),
        ("signal.raise_signal(signal.SIGINT); time.sleep(60)", -signal.SIGINT, "cancelled"),
    ],
)
def test_the_run_arrives_however_the_program_ends(run, receiver, ending, code, reason):
    result = run(f"""
        import os, signal, sys, time
        signal.signal(signal.SIGINT, signal.default_int_handler)
        hopscope.setup()
        with hopscope.task("Why?"), trace.get_tracer("library").start_as_current_span("step"):
            trace.get_tracer("library").start_span("done").end()
            {ending}
    """)

    assert result.returncode == code
    assert {name: span.has_ended for name, span in receiver.spans.items()} == {"task": True, "step": True, "done": True}
    assert receiver.spans["task"].attributes["stop.reason"] == reason


def test_a_programs_own_signal_handler_decides(run, receiver):
    result = run("""
        import signal
        hopscope.setup()
        earlier = signal.signal(signal.SIGTERM, lambda *details: callable(earlier) and earlier(*details))
        with hopscope.task("Why?"):
            signal.raise_signal(signal.SIGTERM)
            print("goes on")
    """)

    assert (result.returncode, result.stdout) == (0, "goes on\n")
    assert {record.attributes.get("stop.reason") for record in receiver.records} == {None, "completed"}


def test_a_forked_child_sends_its_own_spans_and_leaves_its_parents_open(run, receiver):
    result = run("""
        import multiprocessing
        hopscope.setup()
        with hopscope.task("Why?"):
            child = multiprocessing.get_context("fork").Process(target=hopscope.agent("worker")(lambda: "done"))
            child.start()
            child.join()
    """)

    assert result.returncode == 0
    assert receiver.spans["invoke_agent worker"].has_ended
    assert receiver.spans["invoke_agent worker"].parent == receiver.spans["task"].id
    assert {record.attributes.get("stop.reason") for record in receiver.records} == {None, "completed"}


def test_with_no_receiver_the_program_runs_on_with_one_warning(run):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = run(f"""
            hopscope.setup(endpoint="http://127.0.0.1:{closed.getsockname()[1]}")
            for _ in range(3):
                with hopscope.task("Why?"):
                    print("working")
                hopscope.flush()
        """)

    assert (result.returncode, result.stdout) == (0, "working\n" * 3)
    [warning] = result.stderr.splitlines()
    assert "Start hopscope" in warning


def test_a_busy_receiver_is_asked_again(run, receiver):
    statuses = [None, 503, 503]
    receiver.refuse = lambda _: statuses.pop(0) if statuses else None
    result = run("""
        hopscope.setup()
        with hopscope.task("Why?"):
            hopscope.flush()
    """)

    assert (result.stderr, statuses, receiver.spans["task"].has_ended) == ("", [], True)


def test_the_launcher_is_waited_for_when_its_first_reply_is_slow(run, receiver):
    receiver.refuse = lambda _: time.sleep(0.2)
    result = run(
        """
        from hopscope import _exporter, _launch
        _exporter._STRANGER_SECONDS = 0.01
        _launch.start_launched()
        with hopscope.task("Why?"):
            pass
        """,
        HOPSCOPE_LAUNCHER=receiver.url,
    )

    assert (result.stderr, receiver.spans["task"].has_ended) == ("", True)


def test_a_program_that_outruns_the_receiver_waits_for_it(run, receiver):
    result = run("""
        hopscope.setup()
        from hopscope import _outbox
        _outbox._MAX_WAITING = 0
        for number in range(11):
            trace.get_tracer("library").start_span(f"call {number}").end()
        import os, signal
        os.kill(os.getpid(), signal.SIGKILL)
    """)

    assert result.returncode == -signal.SIGKILL
    assert len(receiver.spans) == 11


def test_a_run_that_lost_spans_says_so(run, receiver):
    receiver.refuse = lambda body: b"refused" in body and 400
    result = run("""
        hopscope.setup()
        with hopscope.task("Why?"):
            trace.get_tracer("library").start_span("refused").end()
            hopscope.flush()
    """)

    assert "status 400" in result.stderr
    assert receiver.spans["task"].attributes["hopscope.missing_spans"] == "undelivered"


def test_a_span_that_is_too_large_or_not_unicode_takes_nothing_with_it(run, receiver):
    receiver.refuse = lambda body: len(body) > 50_000 and 413
    run(r"""
        hopscope.setup()
        for name, text in [("small", "x"), ("large", "x" * 60_000), ("cut \ud83d", "smile \ud83d")]:
            trace.get_tracer("library").start_span(name, attributes={"text": text, "kept": 1}).end()
    """)

    spans = receiver.spans
    assert [span.attributes.get("text") for span in spans.values()] == ["x", None, "smile \ufffd"]
    assert (spans["large"].attributes, spans["large"].raw.dropped_attributes_count) == ({"kept": 1}, 1)


def test_headers_are_sent_and_a_proxy_is_not_used(run, receiver):
    run(
        """
        hopscope.setup()
        trace.get_tracer("library").start_span("call").end()
        """,
        OTEL_EXPORTER_OTLP_HEADERS="authorization=Bearer%20abc",
        # As a proxy, the receiver would be asked for a whole address, and answer 404.
        http_proxy=receiver.url,
        no_proxy="",
    )

    assert [headers["authorization"] for headers in receiver.headers] == ["Bearer abc"]


def test_nothing_is_sent_when_opentelemetry_is_switched_off(run, receiver):
    result = run("hopscope.setup()\nwith hopscope.task('Why?'): print('ran')", OTEL_SDK_DISABLED="true")

    assert (result.stdout, result.stderr, receiver.records) == ("ran\n", "", [])
