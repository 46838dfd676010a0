"""LlamaIndex: the agents of an AgentWorkflow hand the conversation on."""

import asyncio

from llama_index.core.agent.workflow import AgentWorkflow, FunctionAgent
from llama_index.llms.openai import OpenAI
from refund_desk import ANSWER, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model

SCRIPT = {
    "You greet": [call("handoff", to_agent="orders", reason="The order must be found.")],
    "You look up orders": [
        call("look_up_order", order_id="1042"),
        call("handoff", to_agent="policy", reason="The deadline must be checked."),
    ],
    "You know the rules": [call("read_policy", topic="returns"), say(ANSWER)],
}


async def main(url: str) -> None:
    llm = OpenAI(MODEL, api_base=url, api_key=API_KEY)
    agents = [
        FunctionAgent(name="triage", description="Greets.", system_prompt="You greet customers and pass them on.", llm=llm),
        FunctionAgent(
            name="orders", description="Finds orders.", system_prompt="You look up orders.", tools=[look_up_order], llm=llm
        ),
        FunctionAgent(
            name="policy", description="Finds rules.", system_prompt="You know the rules.", tools=[read_policy], llm=llm
        ),
    ]
    print(await AgentWorkflow(agents, root_agent="triage").run(user_msg=QUESTION))


with scripted_model(SCRIPT) as url:
    asyncio.run(main(url))
