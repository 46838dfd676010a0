"""Microsoft Agent Framework: a workflow runs three agents in order."""

import asyncio

from agent_framework import Agent
from agent_framework.openai import OpenAIChatCompletionClient
from agent_framework.orchestrations import SequentialBuilder
from refund_desk import ANSWER, ORDER_REPORT, POLICY_REPORT, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model

SCRIPT = {
    "You look up orders": [call("look_up_order", order_id="1042"), say(ORDER_REPORT)],
    "You know the rules": [call("read_policy", topic="returns"), say(POLICY_REPORT)],
    "You write to customers": [say(ANSWER)],
}


async def main(url: str) -> None:
    client = OpenAIChatCompletionClient(model=MODEL, base_url=url, api_key=API_KEY)
    orders = Agent(client, name="orders", instructions="You look up orders.", tools=[look_up_order])
    policy = Agent(client, name="policy", instructions="You know the rules.", tools=[read_policy])
    writer = Agent(client, name="writer", instructions="You write to customers.")
    result = await SequentialBuilder(participants=[orders, policy, writer]).build().run(QUESTION)
    print(result.get_outputs()[-1])


with scripted_model(SCRIPT) as url:
    asyncio.run(main(url))
