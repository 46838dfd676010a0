"""A program with a processor of its own for the OpenAI Agents SDK. It prints what that heard of each run."""

from agents import Runner, TracingProcessor, set_trace_processors, set_tracing_disabled
from uses import clerk, framework

heard = []


class Listener(TracingProcessor):
    def on_span_end(self, span):
        heard.append(span.span_data.type)

    def ignore(self, *_):
        pass

    on_trace_start = on_trace_end = on_span_start = shutdown = force_flush = ignore


def tell(question, **options):
    with clerk() as agent:
        Runner.run_sync(agent, question, **options)
    print(question, heard)
    heard.clear()


set_trace_processors([Listener()])
tell("traced")
tell("untraced run", run_config=framework.SETTINGS)

with clerk() as agent:
    agent.tools[0].needs_approval = True
    paused = Runner.run_sync(agent, "approved")
    state = paused.to_state()
    state.approve(paused.interruptions[0])
    print(Runner.run_sync(agent, state).final_output, heard)
    heard.clear()

set_tracing_disabled(True)
tell("untraced program")
