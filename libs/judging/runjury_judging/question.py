# ruff: noqa
# fmt: off
from runjury_checks.prompts.question import Question as Question  # SHIM
from runjury_checks.prompts.shapes import SHORT_TEXT as SHORT_TEXT  # SHIM
from runjury_checks.prompts.shapes import Shape as Shape  # SHIM
from runjury_checks.prompts.shapes import object_of as object_of  # SHIM
from runjury_checks.prompts.question import pose as pose  # SHIM
