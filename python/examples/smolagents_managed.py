"""smolagents: a manager that writes code runs two managed agents that call tools."""

from refund_desk import ANSWER, ORDER_REPORT, POLICY_REPORT, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model
from smolagents import CodeAgent, LogLevel, OpenAIModel, ToolCallingAgent, tool

SCRIPT = {
    "You lead": [
        say('Thought: I need the order.\n<code>\nprint(orders(task="Find order 1042."))\n</code>'),
        say('Thought: I need the rule.\n<code>\nprint(policy(task="How long are returns open?"))\n</code>'),
        say(f'Thought: I can answer.\n<code>\nfinal_answer("{ANSWER}")\n</code>'),
    ],
    "You look up orders": [call("look_up_order", order_id="1042"), call("final_answer", answer=ORDER_REPORT)],
    "You know the rules": [call("read_policy", topic="returns"), call("final_answer", answer=POLICY_REPORT)],
}

with scripted_model(SCRIPT) as url:
    shared = {"model": OpenAIModel(MODEL, api_base=url, api_key=API_KEY), "verbosity_level": LogLevel.OFF}
    orders = ToolCallingAgent(
        [tool(look_up_order)], name="orders", description="Finds orders.", instructions="You look up orders.", **shared
    )
    policy = ToolCallingAgent(
        [tool(read_policy)], name="policy", description="Finds rules.", instructions="You know the rules.", **shared
    )
    lead = CodeAgent([], name="lead", instructions="You lead a refund desk.", managed_agents=[orders, policy], **shared)
    print(lead.run(QUESTION))
