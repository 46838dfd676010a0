"""AutoGen AgentChat: three agents of a team speak in turn."""

import asyncio

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.teams import RoundRobinGroupChat
from autogen_ext.models.openai import OpenAIChatCompletionClient
from refund_desk import ANSWER, ORDER_REPORT, POLICY_REPORT, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model

SCRIPT = {
    "You look up orders": [call("look_up_order", order_id="1042"), say(ORDER_REPORT)],
    "You know the rules": [call("read_policy", topic="returns"), say(POLICY_REPORT)],
    "You write to customers": [say(ANSWER)],
}


async def main(url: str) -> None:
    client = OpenAIChatCompletionClient(model=f"{MODEL}-2024-07-18", base_url=url, api_key=API_KEY)
    orders = AssistantAgent("orders", client, system_message="You look up orders.", tools=[look_up_order], max_tool_iterations=2)
    policy = AssistantAgent("policy", client, system_message="You know the rules.", tools=[read_policy], max_tool_iterations=2)
    writer = AssistantAgent("writer", client, system_message="You write to customers.")
    result = await RoundRobinGroupChat([orders, policy, writer], max_turns=3).run(task=QUESTION)
    print(result.messages[-1].to_text())
    await client.close()


with scripted_model(SCRIPT) as url:
    asyncio.run(main(url))
