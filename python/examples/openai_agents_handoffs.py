"""The OpenAI Agents SDK, on the Responses API: each agent hands the conversation to the next."""

from agents import Agent, Runner, function_tool, set_default_openai_client, set_trace_processors
from openai import AsyncOpenAI
from refund_desk import ANSWER, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model

SCRIPT = {
    "You greet": [call("transfer_to_orders")],
    "You look up orders": [call("look_up_order", order_id="1042"), call("transfer_to_policy")],
    "You know the rules": [call("read_policy", topic="returns"), say(ANSWER)],
}

# The SDK would upload its traces to OpenAI.
set_trace_processors([])

with scripted_model(SCRIPT) as url:
    set_default_openai_client(AsyncOpenAI(base_url=url, api_key=API_KEY), use_for_tracing=False)
    policy = Agent("policy", model=MODEL, instructions="You know the rules.", tools=[function_tool(read_policy)])
    orders = Agent(
        "orders", model=MODEL, instructions="You look up orders.", tools=[function_tool(look_up_order)], handoffs=[policy]
    )
    triage = Agent("triage", model=MODEL, instructions="You greet customers and pass them on.", handoffs=[orders])
    print(Runner.run_sync(triage, QUESTION).final_output)
