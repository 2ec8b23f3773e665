from runjury_contracts.checks import Format

VERSION = 1


def rule(check: Format) -> str:
    return f"The answer follows this format. Judge its form only, not whether it is true.\nFormat: {check.expected}"
