import os

os.environ.update(CREWAI_DISABLE_TELEMETRY="true", CREWAI_TRACING_ENABLED="false", CREWAI_DISABLE_VERSION_CHECK="true")

import crewai
from crewai.tools import tool as as_tool
from scripted_model import API_KEY, MODEL


def agent(url, name, instructions, tool):
    llm = crewai.LLM(model=MODEL, base_url=url, api_key=API_KEY)
    member = crewai.Agent(role=name, goal="Help", backstory=instructions, tools=[as_tool(tool)], llm=llm, max_retry_limit=0)
    task = crewai.Task(description="{question}", expected_output="An answer", agent=member)
    return crewai.Crew(name="office", agents=[member], tasks=[task])


def run(crew, question):
    return crew.kickoff(inputs={"question": question})


async def run_async(crew, question):
    return await crew.akickoff(inputs={"question": question})


def stream(crew, question):
    crew.stream = True
    list(run(crew, question))


def instrument():
    from openinference.instrumentation.crewai import CrewAIInstrumentor
    from openinference.instrumentation.openai import OpenAIInstrumentor

    CrewAIInstrumentor().instrument()
    OpenAIInstrumentor().instrument()
