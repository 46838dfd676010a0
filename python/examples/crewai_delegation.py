"""CrewAI: the manager of a hierarchical crew delegates to one coworker, and asks another."""

import os

os.environ.update(CREWAI_DISABLE_TELEMETRY="true", CREWAI_TRACING_ENABLED="false", CREWAI_DISABLE_VERSION_CHECK="true")

from crewai import LLM, Agent, Crew, Process, Task
from crewai.tools import tool
from refund_desk import ANSWER, ORDER_REPORT, POLICY_REPORT, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model

SCRIPT = {
    "You lead": [
        call("delegate_work_to_coworker", coworker="orders", task="Find order 1042.", context="A customer wants to return it."),
        call("ask_question_to_coworker", coworker="policy", question="How long are returns open?", context="It is for a refund."),
        say(ANSWER),
    ],
    "You look up orders": [call("look_up_order", order_id="1042"), say(ORDER_REPORT)],
    "You know the rules": [call("read_policy", topic="returns"), say(POLICY_REPORT)],
}

with scripted_model(SCRIPT) as url:
    llm = LLM(model=MODEL, base_url=url, api_key=API_KEY)
    lead = Agent(role="lead", goal="Answer the customer", backstory="You lead a refund desk.", allow_delegation=True, llm=llm)
    orders = Agent(role="orders", goal="Find the order", backstory="You look up orders.", tools=[tool(look_up_order)], llm=llm)
    policy = Agent(role="policy", goal="Find the rule", backstory="You know the rules.", tools=[tool(read_policy)], llm=llm)
    task = Task(description="{question}", expected_output="A short answer")
    crew = Crew(agents=[orders, policy], tasks=[task], process=Process.hierarchical, manager_agent=lead)
    print(crew.kickoff(inputs={"question": QUESTION}))
