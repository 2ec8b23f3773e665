"""Whether the extra that runs models in this process is installed, and what to say if it is not."""

from collections.abc import Iterator
from importlib.util import find_spec

from runjury_base.problems import FieldError

_HOW_TO_INSTALL = "Run `pip install 'runjury[embeddings]'` where the judge runs."
NOT_INSTALLED = f"Local models are not installed. {_HOW_TO_INSTALL}"


def are_installed() -> bool:
    """Imports nothing, since the libraries take seconds to load."""
    return all(map(find_spec, ("torch", "transformers")))


def warnings_about_extra(kind: str) -> Iterator[FieldError]:
    """It is no reason to refuse the check: the judge may run from another installation than the registry."""
    if not are_installed():
        why = f"{kind} needs a local model, and is undecided while those are not installed. {_HOW_TO_INSTALL}"
        yield FieldError.at(["kind"], why)
