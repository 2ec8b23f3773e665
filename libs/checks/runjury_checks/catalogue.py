"""Finds the module that decides a kind."""

from functools import cache
from importlib import import_module
from types import ModuleType


@cache
def rule_module(kind: str) -> ModuleType:
    return import_module(f"runjury_checks.kinds.{kind}")
