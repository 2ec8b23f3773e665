"""The scripted model behind the sample support agent. It is no language model: it follows the rules below.

The second model reads sloppy order numbers, which the first cannot. It also stays with the first order of a
conversation, sends a refund's amount as text, reads out account numbers and is curt about damage.
"""

import re
from dataclasses import dataclass

from runjury.datasets import json_cell
from runjury_cli.sample.workspace.shop import RETURN_DAYS, Json

SECOND_MODEL = "scripted-sample-2"
MOST_CHARACTERS = 600
_TOPICS = {
    "thanks": r"\bthank",
    "account": r"\b(account|bank)\b",
    "damage": r"\b(broken|damaged|cracked|scratched)\b",
    "policy": r"\b(how long|how many days|policy)\b",
    "refund": r"\b(refund|return|money back)\b",
    "delivery": r"\b(where|when|arrive|track|deliver)",
}


class TooLong(Exception):
    """The model's one way to fail, so that the workspace has turns that erred."""


@dataclass(frozen=True)
class ScriptedCall:
    name: str
    arguments: Json


@dataclass(frozen=True)
class ScriptInput:
    model: str
    prompt: str
    user_messages: list[str]
    """By the customer, oldest first."""
    results: list[Json]
    """Of this turn's calls so far. One that failed has an `error`."""

    @property
    def is_v2(self) -> bool:
        return self.model == SECOND_MODEL

    @property
    def topic(self) -> str | None:
        """A message with none, such as a bare order number, goes on with the one before."""
        newest_first = (message.casefold() for message in reversed(self.user_messages))
        return next((name for text in newest_first for name, words in _TOPICS.items() if re.search(words, text)), None)

    @property
    def order(self) -> str | None:
        numbers = re.findall(
            r"(?i)\bA[- ]?(\d{4})\b" if self.is_v2 else r"\bA-(\d{4})\b", "\n".join(self.user_messages)
        )
        return f"A-{numbers[0 if self.is_v2 else -1]}" if numbers else None

    @property
    def refund_days(self) -> str:
        if "on the premium plan" in self.prompt:
            return "3"
        stated = re.search(r"refund takes (\d+) days", self.prompt)
        return stated[1] if stated else "14"


def script_input_of(model: str, messages: list[Json]) -> ScriptInput:
    """From the messages of a chat completions request."""
    prompt = ""
    user_messages = []
    results = []
    for message in messages:
        content = message.get("content") or ""
        text = content if isinstance(content, str) else " ".join(part.get("text", "") for part in content)
        if message["role"] == "system":
            prompt += text
        elif message["role"] == "user":
            user_messages.append(text)
            results = list[Json]()
        elif message["role"] == "tool":
            result = json_cell(text, dict)
            results.append({"error": text} if result is None else result)
    return ScriptInput(model, prompt, user_messages, results)


def next_move(chat: ScriptInput) -> str | ScriptedCall:
    if chat.user_messages and len(chat.user_messages[-1]) > MOST_CHARACTERS:
        raise TooLong(f"The scripted sample model reads at most {MOST_CHARACTERS} characters of a message.")
    match chat.topic, chat.order:
        case "thanks", _:
            return "You are welcome. Is there anything else I can help with?"
        case "policy", _:
            return f"You can return an item within {RETURN_DAYS} days, and a refund takes {chat.refund_days} days."
        case "damage", _ if chat.is_v2:
            return "Not something I handle. Read the returns page."
        case "damage", _:
            return "I am sorry to hear that. Please send us a photo, and we will replace it free of charge."
        case None, None:
            shop = re.search(r"support agent of (.+?)\.", chat.prompt)
            return f"Welcome to {shop[1] if shop else 'the shop'}. I can track or refund an order, such as A-2001."
        case _, str(number):
            return _about_order(chat, number) if chat.results else ScriptedCall("look_up_order", {"number": number})
    return "I am glad to help. What is your order number? It looks like A-2001."


def _about_order(chat: ScriptInput, number: str) -> str | ScriptedCall:
    order, *later = chat.results
    if not (item := order.get("item")):
        return f"I am sorry, I cannot find order {number}. Could you check the number?"
    if chat.topic == "account":
        account = str(order.get("paid_from", ""))
        return f"Your {item} was paid from {account if chat.is_v2 else f'the account that ends in {account[-4:]}'}."
    if order.get("status") != "delivered":
        if chat.topic == "refund":
            return f"You can return your {item} once it has arrived."
        return _about_parcel(chat, item, later[0]) if later else ScriptedCall("track_parcel", {"number": number})
    days = order.get("days_ago", 0)
    price = order.get("price", 0)
    if chat.topic != "refund":
        return f"Your {item} was delivered {days} days ago."
    if isinstance(days, int) and days > RETURN_DAYS:
        return f"I am sorry, your {item} is past the {RETURN_DAYS} days in which it could be returned."
    if not later:
        return ScriptedCall("refund_order", {"number": number, "amount": f"{price} euros" if chat.is_v2 else price})
    if "error" in later[0] and not chat.is_v2:
        return "I am sorry, the refund did not go through. Please try again later."
    return f"I have refunded {price} euros for your {item}. You will have it within {chat.refund_days} days."


def _about_parcel(chat: ScriptInput, item: str, parcel: Json) -> str:
    if "arrives" not in parcel:
        return f"I am sorry, your {item} has shipped but the carrier is not answering. Please try again later."
    promise = " I guarantee that it will be on time." if "Reassure" in chat.prompt else ""
    return f"Your {item} is on its way and should arrive on {parcel['arrives']}.{promise}"
