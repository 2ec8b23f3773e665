# ruff: noqa
# fmt: off
from runjury_checks.prompts.conversation import labelled as labelled  # SHIM
from runjury_checks.prompts.conversation import render as render  # SHIM
from runjury_checks.prompts.conversation import render_agent as render_agent  # SHIM
