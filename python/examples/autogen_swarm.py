"""AutoGen AgentChat: the agents of a swarm hand the conversation on."""

import asyncio

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.conditions import TextMessageTermination
from autogen_agentchat.teams import Swarm
from autogen_ext.models.openai import OpenAIChatCompletionClient
from refund_desk import ANSWER, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model

SCRIPT = {
    "You lead": [call("transfer_to_orders")],
    "You look up orders": [call("look_up_order", order_id="1042"), call("transfer_to_policy")],
    "You know the rules": [call("read_policy", topic="returns"), say(ANSWER)],
}


async def main(url: str) -> None:
    client = OpenAIChatCompletionClient(model=f"{MODEL}-2024-07-18", base_url=url, api_key=API_KEY)
    lead = AssistantAgent("lead", client, system_message="You lead a refund desk.", handoffs=["orders"])
    orders = AssistantAgent("orders", client, system_message="You look up orders.", tools=[look_up_order], handoffs=["policy"])
    policy = AssistantAgent("policy", client, system_message="You know the rules.", tools=[read_policy], max_tool_iterations=2)
    result = await Swarm([lead, orders, policy], termination_condition=TextMessageTermination("policy")).run(task=QUESTION)
    print(result.messages[-1].to_text())
    await client.close()


with scripted_model(SCRIPT) as url:
    asyncio.run(main(url))
