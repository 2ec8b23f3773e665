"""The extra `embeddings`, in a cached environment of its own. Only tests that run a real model wait for it."""

import re
import sysconfig
import tomllib
from functools import cache
from pathlib import Path

from deploy.local.programs import CHECKOUT, python_with
from runjury_judging.local.files import WEIGHTS, model_file

SMALL_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


@cache
def packages() -> Path:
    """The folder to put on a process's path. What the project's environment has too is there in the same version."""
    extra = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["optional-dependencies"]["embeddings"]
    constraints = CHECKOUT / "deploy/constraints.txt"
    names = [re.split("[<>=]", requirement)[0] for requirement in extra]
    pins = [pin for pin in constraints.read_text().splitlines() if pin.partition("==")[0] in names]
    environment = python_with("local-models", [*pins, f"--constraint={constraints}"]).parents[1]
    return Path(sysconfig.get_path("purelib", "venv", {"base": environment}))


def downloaded(model: str) -> Path:
    """The model's folder. A server under test has a home of its own, and so not this user's cache of models."""
    names = ["config.json", "tokenizer.json"]
    if model.startswith("sentence-transformers/"):
        names += ["modules.json", "sentence_bert_config.json", "1_Pooling/config.json"]
    for name in names:
        model_file(model, name)
    return model_file(model, WEIGHTS).parent
