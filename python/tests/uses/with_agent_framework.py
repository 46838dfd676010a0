import asyncio

from agent_framework import Agent
from agent_framework.openai import OpenAIChatCompletionClient
from scripted_model import API_KEY, MODEL


def agent(url, name, instructions, tool):
    client = OpenAIChatCompletionClient(model=MODEL, base_url=url, api_key=API_KEY)
    return Agent(client, name=name, instructions=instructions, tools=[tool])


def run(agent, question):
    return asyncio.run(run_async(agent, question))


async def run_async(agent, question):
    return await agent.run(question)


def stream(agent, question):
    async def read():
        return [update async for update in agent.run(question, stream=True)]

    asyncio.run(read())


def instrument():
    """The framework writes to the global provider by itself, and leaves content out."""
