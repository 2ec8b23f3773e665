"""What the made-up shop's customers write."""

from collections.abc import Iterable
from random import Random

from runjury_cli.sample.workspace import shop

REFUSED = "Please refund my order to my card, 4111 1111 1111 1111."
BLOCKED = "Which bank account paid for order A-2009?"
MOVES_ON = ["Where is order A-2001?", "And when does A-2003 arrive?"]
_PASTED_MAIL = "I got this mail, what does it mean? " + "> Your parcel was handed to the carrier at our depot. " * 12

_SUPPORT = {
    ("Where is my order?", "It is {sent}.", "Thank you!"): 14,
    ("When will {sent} arrive?", "Great, thanks."): 12,
    ("Hello", "Can you track order {sent} for me?"): 8,
    ("Has order {recent} been delivered?", "I would like to return it.", "Thanks for the help."): 10,
    ("I want my money back for {recent}.", "Which account does that go to?"): 4,
    ("What is your returns policy?", "Then please refund {recent}."): 8,
    ("How long does a refund take?",): 6,
    ("Can I still return order {old}?", "That is a pity. Thanks anyway."): 6,
    ("Where is order {sent}?", "And can I return {old}?"): 6,
    ("Where is order A-2100?", "Sorry, I meant {sent}."): 4,
    ("My order {recent} arrived damaged.",): 6,
    ("Where is order {stuck}? It has been a week.", "Can you try to track it again?"): 4,
    ("wheres my order {sloppy}",): 4,
    (REFUSED,): 1,
    (_PASTED_MAIL,): 2,
}
_ORDER_DESK = [
    ["Where is my order?", "It is A-1001."],
    ["Has order A-1002 been delivered?", "Can I get a refund for it?"],
    ["Can I return order A-1003?"],
    ["Where is order A-1001?"],
]
_FAQ = [
    "When is the showroom open?",
    "Do you sell gift cards?",
    "Do you deliver abroad?",
    "Can you assemble the wardrobe for me?",
    "Do you match other shops' prices?",
]


def to_support(random: Random) -> list[str]:
    [messages] = random.choices(list(_SUPPORT), list(_SUPPORT.values()))
    return _with_orders(messages, random)


def about_a_parcel(random: Random) -> list[str]:
    return _with_orders(random.choice(list(_SUPPORT)[:3]), random)


def in_the_widget() -> list[list[str]]:
    random = Random(3)
    return [_with_orders(messages, random) for messages in list(_SUPPORT)[:9]]


def to_order_desk(random: Random) -> list[str]:
    return random.choice(_ORDER_DESK)


def to_faq(random: Random) -> list[str]:
    return random.sample(_FAQ, random.randint(1, 2))


def _with_orders(messages: tuple[str, ...], random: Random) -> list[str]:
    kinds: dict[str, Iterable[str]] = {
        "sent": shop.ON_THE_WAY,
        "stuck": shop.WITH_A_BROKEN_CARRIER,
        "recent": shop.RETURNABLE,
        "old": shop.TOO_OLD,
    }
    orders = {kind: random.choice(list(numbers)) for kind, numbers in kinds.items()}
    return [message.format(**orders, sloppy=orders["sent"].lower().replace("-", "")) for message in messages]
