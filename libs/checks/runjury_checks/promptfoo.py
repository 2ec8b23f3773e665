# ruff: noqa
# fmt: off
from runjury_grading.promptfoo import checks_in as checks_in  # SHIM
from runjury_grading.promptfoo import holds_assertions as holds_assertions  # SHIM
