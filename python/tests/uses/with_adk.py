import asyncio
from concurrent.futures import ThreadPoolExecutor

from google.adk import Agent
from google.adk.agents.run_config import RunConfig, StreamingMode
from google.adk.integrations.openai import OpenAILlm
from google.adk.runners import InMemoryRunner
from openai import AsyncOpenAI
from scripted_model import API_KEY, MODEL


def agent(url, name, instructions, tool):
    model = OpenAILlm(model=MODEL, client=AsyncOpenAI(base_url=url, api_key=API_KEY))
    return Agent(name=name, model=model, instruction=instructions, tools=[tool])


def run(agent, question):
    # A tool is called in the thread of the event loop, which cannot run another.
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, run_async(agent, question)).result()


async def run_async(agent, question, config=None):
    return (await InMemoryRunner(agent).run_debug(question, quiet=True, run_config=config))[-1].content.parts[0].text


def stream(agent, question):
    asyncio.run(run_async(agent, question, RunConfig(streaming_mode=StreamingMode.SSE)))


def instrument():
    """The ADK writes to the global provider by itself, and leaves content out."""
