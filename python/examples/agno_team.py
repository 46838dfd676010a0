"""Agno: a team's leader delegates to its two members."""

from agno.agent import Agent
from agno.models.openai import OpenAIChat
from agno.team import Team
from refund_desk import ANSWER, ORDER_REPORT, POLICY_REPORT, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model

SCRIPT = {
    "You lead": [
        call("delegate_task_to_member", member_id="orders", task="Find order 1042."),
        call("delegate_task_to_member", member_id="policy", task="How long are returns open?"),
        say(ANSWER),
    ],
    "You look up orders": [call("look_up_order", order_id="1042"), say(ORDER_REPORT)],
    "You know the rules": [call("read_policy", topic="returns"), say(POLICY_REPORT)],
}

with scripted_model(SCRIPT) as url:
    shared = {"model": OpenAIChat(MODEL, base_url=url, api_key=API_KEY), "telemetry": False}
    orders = Agent(name="orders", instructions="You look up orders.", tools=[look_up_order], **shared)
    policy = Agent(name="policy", instructions="You know the rules.", tools=[read_policy], **shared)
    lead = Team(name="lead", instructions="You lead a refund desk.", members=[orders, policy], **shared)
    print(lead.run(QUESTION).content)
