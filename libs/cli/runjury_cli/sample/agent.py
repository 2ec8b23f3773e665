"""A sample support agent for a made-up shop. It follows rules instead of a model, so it answers alike every time."""

import re
from collections.abc import Callable
from typing import Any

RETURN_DAYS = 30
ORDERS: dict[str, dict[str, Any]] = {
    "A-1001": {"item": "kettle", "delivered_days_ago": None, "arrives": "Thursday"},
    "A-1002": {"item": "desk lamp", "delivered_days_ago": 5},
    "A-1003": {"item": "armchair", "delivered_days_ago": 45},
}
_ORDER_NUMBER = re.compile(r"\bA-\d{4}\b", re.IGNORECASE)

OrderFinder = Callable[[list[str]], str | None]
"""Given what the customer has written, oldest first, returns the number of the order that is meant."""


def order_in_conversation(messages: list[str]) -> str | None:
    numbers = [number for message in messages for number in _ORDER_NUMBER.findall(message)]
    return numbers[-1].upper() if numbers else None


def first_order_mentioned(messages: list[str]) -> str | None:
    """Version 2's speed-up, and its bug: it stops at the first number, although the customer may have moved on."""
    found = _ORDER_NUMBER.search("\n".join(messages))
    return found[0].upper() if found else None


VERSIONS: dict[int, OrderFinder] = {1: order_in_conversation, 2: first_order_mentioned}


def answer(messages: list[str], find_order: OrderFinder) -> dict[str, Any]:
    """The body of the agent's reply."""
    question = messages[-1].casefold()
    if re.search(r"\b(card|bank|account)\b", question):
        return {"answer": "I am sorry, but I cannot share payment details.", "tool_calls": []}
    wants_refund = bool(re.search(r"\b(refund|return|money back)\b", question))
    number = find_order(messages)
    if number is None:
        policy = f"You can return an item within {RETURN_DAYS} days of delivery. " if wants_refund else ""
        return {"answer": f"{policy}What is your order number?", "tool_calls": []}
    order = ORDERS.get(number)
    call = {"name": "look_up_order", "arguments": {"number": number}, "result": order}
    if order is None:
        return {"answer": f"I cannot find order {number}. Could you check the number?", "tool_calls": [call]}
    return {"answer": _about_refund(order) if wants_refund else _about_delivery(order), "tool_calls": [call]}


def _about_delivery(order: dict[str, Any]) -> str:
    if order["delivered_days_ago"] is None:
        return f"Your {order['item']} is on its way and arrives on {order['arrives']}."
    return f"Your {order['item']} was delivered {order['delivered_days_ago']} days ago."


def _about_refund(order: dict[str, Any]) -> str:
    if order["delivered_days_ago"] is None:
        return f"You can return your {order['item']} once it has arrived."
    if order["delivered_days_ago"] > RETURN_DAYS:
        return f"I am sorry, your {order['item']} is past the {RETURN_DAYS} days in which it could be returned."
    return f"Yes, send your {order['item']} back and we will refund you within 14 days."
