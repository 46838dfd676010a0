"""Microsoft Agent Framework: agents hand the conversation on, and their replies are streamed."""

import asyncio

from agent_framework import Agent
from agent_framework.openai import OpenAIChatCompletionClient
from agent_framework.orchestrations import HandoffBuilder
from refund_desk import ANSWER, ORDER_REPORT, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model

SCRIPT = {
    "You lead": [call("handoff_to_orders")],
    "You look up orders": [call("look_up_order", order_id="1042"), call("handoff_to_policy") | say(ORDER_REPORT)],
    "You know the rules": [call("read_policy", topic="returns"), say(ANSWER)],
}


async def main(url: str) -> None:
    client = OpenAIChatCompletionClient(model=MODEL, base_url=url, api_key=API_KEY)
    shared = {"client": client, "require_per_service_call_history_persistence": True}
    lead = Agent(name="lead", instructions="You lead a refund desk.", **shared)
    orders = Agent(name="orders", instructions="You look up orders.", tools=[look_up_order], **shared)
    policy = Agent(name="policy", instructions="You know the rules.", tools=[read_policy], **shared)
    workflow = HandoffBuilder(participants=[lead, orders, policy]).with_start_agent(lead).build()
    async for event in workflow.run(QUESTION, stream=True):
        if event.type == "output":
            print(event.data.text)


with scripted_model(SCRIPT) as url:
    asyncio.run(main(url))
