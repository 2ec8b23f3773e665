from runjury_contracts.checks import LlmJudge

VERSION = 1


def rule(check: LlmJudge) -> str:
    return check.expected
