"""Pydantic AI: a lead agent asks two others through tools."""

from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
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

with scripted_model(SCRIPT) as url:
    model = OpenAIChatModel(MODEL, provider=OpenAIProvider(base_url=url, api_key=API_KEY))
    orders = Agent(model, name="orders", instructions="You look up orders.", tools=[look_up_order])
    policy = Agent(model, name="policy", instructions="You know the rules.", tools=[read_policy])

    async def ask_orders(question: str) -> str:
        return (await orders.run(question)).output

    async def ask_policy(question: str) -> str:
        return (await policy.run(question)).output

    lead = Agent(model, name="lead", instructions="You lead a refund desk.", tools=[ask_orders, ask_policy])
    print(lead.run_sync(QUESTION).output)
