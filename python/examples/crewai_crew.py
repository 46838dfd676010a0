"""CrewAI: a crew does three tasks in order, and the last one is given the results of the other two."""

import os

os.environ.update(CREWAI_DISABLE_TELEMETRY="true", CREWAI_TRACING_ENABLED="false", CREWAI_DISABLE_VERSION_CHECK="true")

from crewai import LLM, Agent, Crew, Task
from crewai.tools import tool
from refund_desk import ANSWER, ORDER_REPORT, POLICY_REPORT, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model

SCRIPT = {
    "You look up orders": [call("look_up_order", order_id="1042"), say(ORDER_REPORT)],
    "You know the rules": [call("read_policy", topic="returns"), say(POLICY_REPORT)],
    "You write to customers": [say(ANSWER)],
}

with scripted_model(SCRIPT) as url:
    llm = LLM(model=MODEL, base_url=url, api_key=API_KEY)
    orders = Agent(role="orders", goal="Find the order", backstory="You look up orders.", tools=[tool(look_up_order)], llm=llm)
    policy = Agent(role="policy", goal="Find the rule", backstory="You know the rules.", tools=[tool(read_policy)], llm=llm)
    writer = Agent(role="writer", goal="Answer the customer", backstory="You write to customers.", llm=llm)
    tasks = [
        Task(description="Find the order in this question: {question}", expected_output="The order's facts", agent=orders),
        Task(description="Find the rule that applies.", expected_output="The rule", agent=policy),
        Task(description="Answer this question: {question}", expected_output="A short answer", agent=writer),
    ]
    print(Crew(agents=[orders, policy, writer], tasks=tasks).kickoff(inputs={"question": QUESTION}))
