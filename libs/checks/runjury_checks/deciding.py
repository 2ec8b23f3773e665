# ruff: noqa
# fmt: off
from runjury_grading.readers import TurnReader as TurnReader  # SHIM
from runjury_grading.readers import decide_on_text as decide_on_text  # SHIM
from runjury_grading.readers import decide_on_texts as decide_on_texts  # SHIM
