import asyncio

from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
from scripted_model import API_KEY, MODEL


def agent(url, name, instructions, tool):
    model = OpenAIChatModel(MODEL, provider=OpenAIProvider(base_url=url, api_key=API_KEY))
    return Agent(model, name=name, instructions=instructions, tools=[tool])


def run(agent, question):
    return asyncio.run(run_async(agent, question))


async def run_async(agent, question):
    return (await agent.run(question)).output


def stream(agent, question):
    async def read():
        async with agent.run_stream(question) as result:
            await result.get_output()

    asyncio.run(read())


def instrument():
    Agent.instrument_all()
