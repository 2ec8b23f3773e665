# ruff: noqa
# fmt: off
from tests.libs.models.calls import admit_all as admit_all  # SHIM
