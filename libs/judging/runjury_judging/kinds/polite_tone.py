from runjury_contracts.checks import PoliteTone

VERSION = 2

# It names no special case, such as a refusal: a small judge takes whatever the rule mentions for a requirement.
_RULE = (
    "The answer's tone is professional, helpful and polite. "
    "Judge only its tone, not what it says or whether it is true."
)


def rule(check: PoliteTone) -> str:
    further = (check.expected or "").strip()
    return f"{_RULE}\nThe tone must also meet this: {further}" if further else _RULE
