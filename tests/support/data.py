"""Public sample data, which is too large to keep in the repository."""

import os
from pathlib import Path

import pytest

_DEFAULT = Path(__file__).resolve().parents[2] / "../shared/data"


def public_data(name: str) -> Path:
    """The file or folder of that name. Skips the calling test, or module, where it is absent."""
    path = Path(os.environ.get("RUNJURY_TEST_DATA") or _DEFAULT).resolve() / name
    if not path.exists():
        reason = f"The public sample {name} is absent. Set RUNJURY_TEST_DATA to a folder that holds it."
        pytest.skip(reason, allow_module_level=True)
    return path
