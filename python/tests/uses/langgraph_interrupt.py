"""A graph that asks a person, and goes on with the reply."""

from typing import TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt


class Case(TypedDict, total=False):
    question: str
    answer: str


def approval(case: Case) -> Case:
    return {"answer": f"It was {interrupt(case['question'])}."}


graph = StateGraph(Case).add_node(approval).add_edge(START, "approval").compile(checkpointer=InMemorySaver())
thread = {"configurable": {"thread_id": "1"}}
graph.invoke({"question": "Refund order 1042?"}, thread)
graph.invoke(Command(resume="approved"), thread)
