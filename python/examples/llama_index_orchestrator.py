"""LlamaIndex: a lead agent asks two others through tools."""

import asyncio

from llama_index.core.agent.workflow import FunctionAgent
from llama_index.llms.openai import OpenAI
from refund_desk import ANSWER, ORDER_REPORT, POLICY_REPORT, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model

SCRIPT = {
    "You lead": [
        call("ask_orders", question="Find order 1042."),
        call("ask_policy", question="How long are returns open?"),
        say(ANSWER),
    ],
    "You look up orders": [call("look_up_order", order_id="1042"), say(ORDER_REPORT)],
    "You know the rules": [call("read_policy", topic="returns"), say(POLICY_REPORT)],
}


async def main(url: str) -> None:
    llm = OpenAI(MODEL, api_base=url, api_key=API_KEY)
    orders = FunctionAgent(name="orders", system_prompt="You look up orders.", tools=[look_up_order], llm=llm)
    policy = FunctionAgent(name="policy", system_prompt="You know the rules.", tools=[read_policy], llm=llm)

    async def ask_orders(question: str) -> str:
        return str(await orders.run(user_msg=question))

    async def ask_policy(question: str) -> str:
        return str(await policy.run(user_msg=question))

    lead = FunctionAgent(name="lead", system_prompt="You lead a refund desk.", tools=[ask_orders, ask_policy], llm=llm)
    print(await lead.run(user_msg=QUESTION))


with scripted_model(SCRIPT) as url:
    asyncio.run(main(url))
