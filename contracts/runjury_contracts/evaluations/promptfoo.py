"""Recognises promptfoo's configuration, which people try as a suite file or as a table of cases."""

from collections.abc import Container

IS_A_CONFIG = (
    "this is a promptfoo configuration, which Runjury does not read; `runjury init` writes a suite file to start "
    "from, and a test set can take promptfoo's CSV of tests, with its `__expected` columns"
)


def is_a_config(keys: Container[str]) -> bool:
    """By the keys at a document's top."""
    tested = sum(key in keys for key in ("prompts", "providers", "targets"))
    tests = any(key in keys for key in ("tests", "defaultTest", "scenarios", "redteam"))
    return tested + tests > 1
