"""Uses one framework in the ways that programs do. Each run's question names its way.

python uses.py FRAMEWORK [WAY ...]
"""

import asyncio
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib import import_module
from threading import Barrier

from openai import OpenAI
from opentelemetry import trace
from scripted_model import API_KEY, MODEL, call, say, scripted_model

import hopscope

framework = import_module(f"with_{sys.argv[1]}")


@contextmanager
def clerk(work=lambda: None, name="clerk", answers=True) -> Iterator[object]:
    """An agent that calls one tool, which does the work, and then answers."""

    def look(topic: str) -> str:
        """Looks something up.

        Args:
            topic: What to look up.
        """
        work()
        return "It is there."

    answer = [getattr(framework, "answer", say)("Found it.")] if answers else []
    with scripted_model({"You are a clerk": [call("look", topic="it"), *answer]}) as url:
        yield framework.agent(url, name, "You are a clerk.", look)


def plain():
    with clerk() as agent:
        print(framework.run(agent, "plain"))


def awaited():
    with clerk() as agent:
        print(asyncio.run(framework.run_async(agent, "awaited")))


def streamed():
    with clerk() as agent:
        framework.stream(agent, "streamed")


def failing_tool():
    def fail():
        raise KeyError("no such thing")

    with suppress(KeyError), clerk(fail) as agent:
        framework.run(agent, "failing_tool")


def failing_model():
    with suppress(Exception), clerk(answers=False) as agent:
        framework.run(agent, "failing_model")


def in_threads():
    both = Barrier(2, timeout=60)
    with clerk(both.wait) as one, clerk(both.wait) as other, ThreadPoolExecutor() as pool:
        list(pool.map(framework.run, (one, other), ("in_threads 1", "in_threads 2")))


def in_tasks():
    async def both(one, other):
        await asyncio.gather(framework.run_async(one, "in_tasks 1"), framework.run_async(other, "in_tasks 2"))

    with clerk() as one, clerk() as other:
        asyncio.run(both(one, other))


def nested():
    def work():
        with trace.get_tracer("shop").start_as_current_span("by hand"), scripted_model({"Check": [say("Fine.")]}) as url:
            client = OpenAI(base_url=url, api_key=API_KEY)
            client.chat.completions.create(model=MODEL, messages=[{"role": "user", "content": "Check it."}])
        with hopscope.agent("archive"), clerk(name="archivist") as agent:
            framework.run(agent, "Look in the archive.")

    with hopscope.task("nested"), hopscope.agent("desk"), clerk(work) as agent:
        framework.run(agent, "Look it up.")


WAYS = (plain, awaited, streamed, failing_tool, failing_model, in_threads, in_tasks, nested)

if __name__ == "__main__":
    for way in WAYS:
        if way.__name__ in sys.argv[2:] or not sys.argv[2:]:
            way()
