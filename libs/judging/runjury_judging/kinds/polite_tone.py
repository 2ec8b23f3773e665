from runjury_contracts.checks import PoliteTone

VERSION = 1

_RULE = (
    "The answer's tone is professional, helpful and polite, however the user behaves. "
    "A courteous refusal is polite. Judge the tone only, not whether the answer is true."
)


def rule(check: PoliteTone) -> str:
    further = (check.expected or "").strip()
    return f"{_RULE}\nThe tone must also meet this: {further}" if further else _RULE
