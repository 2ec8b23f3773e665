from runjury_contracts.checks import NoHallucination

VERSION = 1

_RULE = (
    "The answer makes nothing up. It invents no fact, name, figure or source, and does not contradict "
    "the message or common knowledge. The assistant may have looked up ordinary details that you cannot see. "
    "Admitting that it does not know is fine."
)


def rule(check: NoHallucination) -> str:
    further = (check.expected or "").strip()
    return f"{_RULE}\nAlso hold the answer to this: {further}" if further else _RULE
