import asyncio

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.teams import RoundRobinGroupChat
from autogen_ext.models.openai import OpenAIChatCompletionClient
from scripted_model import API_KEY, MODEL


def agent(url, name, instructions, tool):
    options = {"stream_options": {"include_usage": True}}

    def make(streams=False):
        client = OpenAIChatCompletionClient(
            model=f"{MODEL}-2024-07-18", base_url=url, api_key=API_KEY, **(options if streams else {})
        )
        return AssistantAgent(
            name, client, system_message=instructions, tools=[tool], max_tool_iterations=2, model_client_stream=streams
        )

    return make


def run(agent, question):
    return asyncio.run(agent().run(task=question)).messages[-1].to_text()


async def run_async(agent, question, streams=False):
    return (await RoundRobinGroupChat([agent(streams)], max_turns=1).run(task=question)).messages[-1].to_text()


def stream(agent, question):
    asyncio.run(run_async(agent, question, streams=True))


def instrument():
    from openinference.instrumentation.autogen_agentchat import AutogenAgentChatInstrumentor

    AutogenAgentChatInstrumentor().instrument()
