"""Google ADK: a workflow runs three agents in order, with models that it reaches through LiteLLM."""

import asyncio
import os

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"

from google.adk import Agent, Workflow
from google.adk.models.lite_llm import LiteLlm
from google.adk.runners import InMemoryRunner
from refund_desk import ANSWER, ORDER_REPORT, POLICY_REPORT, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model

SCRIPT = {
    "You look up orders": [call("look_up_order", order_id="1042"), say(ORDER_REPORT)],
    "You know the rules": [call("read_policy", topic="returns"), say(f"{ORDER_REPORT} {POLICY_REPORT}")],
    "You write to customers": [say(ANSWER)],
}

with scripted_model(SCRIPT) as url:
    model = LiteLlm(f"openai/{MODEL}", api_base=url, api_key=API_KEY)
    orders = Agent(name="orders", model=model, instruction="You look up orders.", tools=[look_up_order])
    policy = Agent(name="policy", model=model, instruction="You know the rules.", tools=[read_policy])
    writer = Agent(name="writer", model=model, instruction="You write to customers.")
    desk = Workflow(name="refund_desk", edges=[("START", orders, policy, writer)])
    events = asyncio.run(InMemoryRunner(node=desk).run_debug(QUESTION, quiet=True))
    print(events[-1].content.parts[0].text)
