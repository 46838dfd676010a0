"""Agno: each step of a workflow is an agent, which is given the result of the step before."""

from agno.agent import Agent
from agno.models.openai import OpenAIChat
from agno.workflow import Step, Workflow
from refund_desk import ANSWER, ORDER_REPORT, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model

SCRIPT = {
    "You look up orders": [call("look_up_order", order_id="1042"), say(ORDER_REPORT)],
    "You know the rules": [call("read_policy", topic="returns"), say(ANSWER)],
}

with scripted_model(SCRIPT) as url:
    shared = {"model": OpenAIChat(MODEL, base_url=url, api_key=API_KEY), "telemetry": False}
    orders = Agent(name="orders", instructions="You look up orders.", tools=[look_up_order], **shared)
    policy = Agent(name="policy", instructions="You know the rules.", tools=[read_policy], **shared)
    steps = [Step(name="Find the order", agent=orders), Step(name="Apply the rules", agent=policy)]
    print(Workflow(name="Refund desk", steps=steps, telemetry=False).run(QUESTION).content)
