"""The OpenAI Agents SDK, on Chat Completions: a lead agent has two others as tools."""

from agents import Agent, OpenAIChatCompletionsModel, Runner, function_tool, set_tracing_disabled
from openai import AsyncOpenAI
from refund_desk import ANSWER, ORDER_REPORT, POLICY_REPORT, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model

SCRIPT = {
    "You lead": [
        call("ask_orders", input="Find order 1042."),
        call("ask_policy", input="How long are returns open?"),
        say(ANSWER),
    ],
    "You look up orders": [call("look_up_order", order_id="1042"), say(ORDER_REPORT)],
    "You know the rules": [call("read_policy", topic="returns"), say(POLICY_REPORT)],
}

# The SDK would upload its traces to OpenAI.
set_tracing_disabled(True)

with scripted_model(SCRIPT) as url:
    model = OpenAIChatCompletionsModel(MODEL, AsyncOpenAI(base_url=url, api_key=API_KEY))
    orders = Agent("orders", model=model, instructions="You look up orders.", tools=[function_tool(look_up_order)])
    policy = Agent("policy", model=model, instructions="You know the rules.", tools=[function_tool(read_policy)])
    tools = [orders.as_tool("ask_orders", "Asks about an order."), policy.as_tool("ask_policy", "Asks about the shop's rules.")]
    lead = Agent("lead", model=model, instructions="You lead a refund desk.", tools=tools)
    print(Runner.run_sync(lead, QUESTION).final_output)
