"""Google ADK: a lead agent transfers to a sub-agent, which asks a third agent through a tool."""

import asyncio

from google.adk import Agent
from google.adk.integrations.openai import OpenAILlm
from google.adk.runners import InMemoryRunner
from google.adk.tools import AgentTool
from openai import AsyncOpenAI
from refund_desk import ANSWER, POLICY_REPORT, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model

SCRIPT = {
    "You lead": [call("transfer_to_agent", agent_name="orders")],
    "You look up orders": [
        call("look_up_order", order_id="1042"),
        call("policy", request="How long are returns open?"),
        say(ANSWER),
    ],
    "You know the rules": [call("read_policy", topic="returns"), say(POLICY_REPORT)],
}

with scripted_model(SCRIPT) as url:
    model = OpenAILlm(model=MODEL, client=AsyncOpenAI(base_url=url, api_key=API_KEY))
    policy = Agent(name="policy", model=model, instruction="You know the rules.", tools=[read_policy])
    orders = Agent(name="orders", model=model, instruction="You look up orders.", tools=[look_up_order, AgentTool(policy)])
    lead = Agent(name="lead", model=model, instruction="You lead a refund desk.", sub_agents=[orders])
    events = asyncio.run(InMemoryRunner(lead).run_debug(QUESTION, quiet=True))
    print(events[-1].content.parts[0].text)
