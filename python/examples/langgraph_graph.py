"""LangGraph: a planner's node leads to two agents that work side by side, and a writer's node joins their reports."""

from typing import TypedDict

from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.graph import START, StateGraph
from refund_desk import ANSWER, ORDER_REPORT, POLICY_REPORT, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model

SCRIPT = {
    "You plan": [say("Find order 1042, and the rule on returns.")],
    "You write": [say(ANSWER)],
    "You look up orders": [call("look_up_order", order_id="1042"), say(ORDER_REPORT)],
    "You know the rules": [call("read_policy", topic="returns"), say(POLICY_REPORT)],
}


class Case(TypedDict, total=False):
    question: str
    plan: str
    order: str
    rule: str
    answer: str


with scripted_model(SCRIPT) as url:
    model = ChatOpenAI(model=MODEL, base_url=url, api_key=API_KEY)

    def planner(case: Case) -> Case:
        return {"plan": model.invoke([("system", "You plan the work."), ("user", case["question"])]).text}

    def orders(case: Case) -> Case:
        agent = create_agent(model, [look_up_order], system_prompt="You look up orders.")
        return {"order": agent.invoke({"messages": [("user", case["plan"])]})["messages"][-1].text}

    def policy(case: Case) -> Case:
        agent = create_agent(model, [read_policy], system_prompt="You know the rules.")
        return {"rule": agent.invoke({"messages": [("user", case["plan"])]})["messages"][-1].text}

    def writer(case: Case) -> Case:
        notes = "\n".join([case["question"], case["order"], case["rule"]])
        return {"answer": model.invoke([("system", "You write to the customer."), ("user", notes)]).text}

    graph = StateGraph(Case).add_node(planner).add_node(orders).add_node(policy).add_node(writer)
    graph.add_edge(START, "planner").add_edge("planner", "orders").add_edge("planner", "policy")
    graph.add_edge(["orders", "policy"], "writer")
    print(graph.compile(name="refund_desk").invoke({"question": QUESTION})["answer"])
