from agno.agent import Agent
from agno.models.openai import OpenAIChat
from scripted_model import API_KEY, MODEL


def agent(url, name, instructions, tool):
    model = OpenAIChat(MODEL, base_url=url, api_key=API_KEY)
    return Agent(name=name, model=model, instructions=instructions, tools=[tool], telemetry=False)


def run(agent, question):
    return agent.run(question).content


async def run_async(agent, question):
    return (await agent.arun(question)).content


def stream(agent, question):
    list(agent.run(question, stream=True))


def instrument():
    from openinference.instrumentation.agno import AgnoInstrumentor

    AgnoInstrumentor().instrument()
