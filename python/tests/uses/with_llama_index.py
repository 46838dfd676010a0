import asyncio

from llama_index.core.agent.workflow import FunctionAgent
from llama_index.llms.openai import OpenAI
from scripted_model import API_KEY, MODEL


def agent(url, name, instructions, tool):
    llm = OpenAI(MODEL, api_base=url, api_key=API_KEY)
    return FunctionAgent(name=name, system_prompt=instructions, tools=[tool], llm=llm, streaming=False)


def run(agent, question):
    return asyncio.run(run_async(agent, question))


async def run_async(agent, question):
    return str(await agent.run(user_msg=question))


def stream(agent, question):
    async def read():
        running = agent.run(user_msg=question)
        return [event async for event in running.stream_events()], await running

    agent.streaming = True
    asyncio.run(read())


def instrument():
    from openinference.instrumentation.llama_index import LlamaIndexInstrumentor

    LlamaIndexInstrumentor().instrument()
