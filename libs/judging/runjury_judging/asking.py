# ruff: noqa
# fmt: off
from runjury_judging.judge import FOR_AN_AGENT as FOR_AN_AGENT  # SHIM
from runjury_judging.judge import is_too_long as is_too_long  # SHIM
