import asyncio

import smolagents
from scripted_model import API_KEY, MODEL, call


def answer(text):
    return call("final_answer", answer=text)


def agent(url, name, instructions, tool):
    model = smolagents.OpenAIModel(MODEL, api_base=url, api_key=API_KEY)
    return smolagents.ToolCallingAgent(
        [smolagents.tool(tool)], model, name=name, instructions=instructions, verbosity_level=smolagents.LogLevel.OFF
    )


def run(agent, question):
    return agent.run(question)


async def run_async(agent, question):
    return await asyncio.to_thread(agent.run, question)


def stream(agent, question):
    agent.stream_outputs = True
    list(agent.run(question, stream=True))


def instrument():
    from openinference.instrumentation.smolagents import SmolagentsInstrumentor

    SmolagentsInstrumentor().instrument()
