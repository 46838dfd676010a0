"""Strands Agents: in a graph, two agents work side by side, and a third is given both results."""

from refund_desk import ANSWER, ORDER_REPORT, POLICY_REPORT, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model
from strands import Agent, tool
from strands.models.openai import OpenAIModel
from strands.multiagent import GraphBuilder

SCRIPT = {
    "You look up orders": [call("look_up_order", order_id="1042"), say(ORDER_REPORT)],
    "You know the rules": [call("read_policy", topic="returns"), say(POLICY_REPORT)],
    "You write to customers": [say(ANSWER)],
}

with scripted_model(SCRIPT) as url:
    model = OpenAIModel(model_id=MODEL, client_args={"base_url": url, "api_key": API_KEY})
    graph = GraphBuilder()
    orders = graph.add_node(Agent(model, name="orders", system_prompt="You look up orders.", tools=[tool(look_up_order)]))
    policy = graph.add_node(Agent(model, name="policy", system_prompt="You know the rules.", tools=[tool(read_policy)]))
    writer = graph.add_node(Agent(model, name="writer", system_prompt="You write to customers."))
    graph.add_edge(orders, writer)
    graph.add_edge(policy, writer)
    graph.set_max_node_executions(3).build()(QUESTION)
