"""Strands Agents: the agents of a swarm hand the task on."""

from refund_desk import ANSWER, ORDER_REPORT, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model
from strands import Agent, tool
from strands.models.openai import OpenAIModel
from strands.multiagent import Swarm

SCRIPT = {
    "You lead": [call("handoff_to_agent", agent_name="orders", message="Find order 1042."), say("The order desk has it.")],
    "You look up orders": [
        call("look_up_order", order_id="1042"),
        call("handoff_to_agent", agent_name="policy", message=ORDER_REPORT),
        say("The policy desk has it."),
    ],
    "You know the rules": [call("read_policy", topic="returns"), say(ANSWER)],
}

with scripted_model(SCRIPT) as url:
    model = OpenAIModel(model_id=MODEL, client_args={"base_url": url, "api_key": API_KEY})
    lead = Agent(model, name="lead", system_prompt="You lead a refund desk.")
    orders = Agent(model, name="orders", system_prompt="You look up orders.", tools=[tool(look_up_order)])
    policy = Agent(model, name="policy", system_prompt="You know the rules.", tools=[tool(read_policy)])
    Swarm([lead, orders, policy])(QUESTION)
