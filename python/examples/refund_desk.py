"""What the examples have in common: a customer's question, and the tools that answer it."""

QUESTION = "Can I return order 1042, and how much would I get back?"
ORDER_REPORT = "Order 1042 was delivered 12 days ago, and 184.20 EUR was paid."
POLICY_REPORT = "Returns are open for 30 days after delivery."
ANSWER = "Yes. Order 1042 is within the 30 days, and you would get 184.20 EUR back."


def look_up_order(order_id: str) -> dict[str, object]:
    """Gives what was paid for an order, and when it was delivered.

    Args:
        order_id: The order's number.
    """
    return {"order_id": order_id, "paid_eur": "184.20", "delivered_days_ago": 12}


def read_policy(topic: str) -> str:
    """Gives the shop's rule on a topic.

    Args:
        topic: What the rule is about.
    """
    return f"Rule on {topic}: open for 30 days after delivery."
