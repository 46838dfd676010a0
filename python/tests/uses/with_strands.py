import asyncio

import strands
from scripted_model import API_KEY, MODEL
from strands.models.openai import OpenAIModel


def agent(url, name, instructions, tool):
    model = OpenAIModel(model_id=MODEL, client_args={"base_url": url, "api_key": API_KEY})
    return strands.Agent(model, name=name, system_prompt=instructions, tools=[strands.tool(tool)], callback_handler=None)


def run(agent, question):
    return agent(question)


async def run_async(agent, question):
    return await agent.invoke_async(question)


def stream(agent, question):
    async def read():
        return [event async for event in agent.stream_async(question)]

    asyncio.run(read())


def instrument():
    """Strands writes to the global provider by itself."""
