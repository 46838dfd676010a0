"""LangChain's agents, which are LangGraph graphs: a lead agent asks two others through tools."""

from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from refund_desk import ANSWER, ORDER_REPORT, POLICY_REPORT, QUESTION, look_up_order, read_policy
from scripted_model import API_KEY, MODEL, call, say, scripted_model

SCRIPT = {
    "You lead": [
        call("ask_orders", question="Find order 1042."),
        call("ask_policy", question="How long are returns open?"),
        say(ANSWER),
    ],
    "You look up orders": [call("look_up_order", order_id="1042"), say(ORDER_REPORT)],
    "You know the rules": [call("read_policy", topic="returns"), say(POLICY_REPORT)],
}

with scripted_model(SCRIPT) as url:
    model = ChatOpenAI(model=MODEL, base_url=url, api_key=API_KEY)
    orders = create_agent(model, [look_up_order], name="orders", system_prompt="You look up orders.")
    policy = create_agent(model, [read_policy], name="policy", system_prompt="You know the rules.")

    def ask_orders(question: str) -> str:
        """Asks about an order."""
        return orders.invoke({"messages": [{"role": "user", "content": question}]})["messages"][-1].text

    def ask_policy(question: str) -> str:
        """Asks about the shop's rules."""
        return policy.invoke({"messages": [{"role": "user", "content": question}]})["messages"][-1].text

    lead = create_agent(model, [ask_orders, ask_policy], name="lead", system_prompt="You lead a refund desk.")
    print(lead.invoke({"messages": [{"role": "user", "content": QUESTION}]})["messages"][-1].text)
