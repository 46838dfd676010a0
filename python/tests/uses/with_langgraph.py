from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from scripted_model import API_KEY, MODEL


def agent(url, name, instructions, tool):
    model = ChatOpenAI(model=MODEL, base_url=url, api_key=API_KEY, stream_usage=True)
    return create_agent(model, [tool], name=name, system_prompt=instructions)


def run(agent, question):
    return agent.invoke({"messages": [("user", question)]})["messages"][-1].text


async def run_async(agent, question):
    return (await agent.ainvoke({"messages": [("user", question)]}))["messages"][-1].text


def stream(agent, question):
    list(agent.stream({"messages": [("user", question)]}, stream_mode="messages"))


def instrument():
    from openinference.instrumentation.langchain import LangChainInstrumentor

    LangChainInstrumentor().instrument()
