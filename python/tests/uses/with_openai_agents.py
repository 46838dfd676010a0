import asyncio

from agents import Agent, OpenAIResponsesModel, RunConfig, Runner, function_tool
from openai import AsyncOpenAI
from scripted_model import API_KEY, MODEL

#: It keeps the SDK from uploading its traces to OpenAI.
SETTINGS = RunConfig(tracing_disabled=True)


def agent(url, name, instructions, tool):
    model = OpenAIResponsesModel(MODEL, AsyncOpenAI(base_url=url, api_key=API_KEY))
    return Agent(name, model=model, instructions=instructions, tools=[function_tool(tool)])


def run(agent, question):
    return Runner.run_sync(agent, question, run_config=SETTINGS).final_output


async def run_async(agent, question):
    return (await Runner.run(agent, question, run_config=SETTINGS)).final_output


def stream(agent, question):
    async def read():
        return [event async for event in Runner.run_streamed(agent, question, run_config=SETTINGS).stream_events()]

    asyncio.run(read())


def instrument():
    from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor

    # The instrumentor takes the place of the upload.
    SETTINGS.tracing_disabled = False
    OpenAIAgentsInstrumentor().instrument()
