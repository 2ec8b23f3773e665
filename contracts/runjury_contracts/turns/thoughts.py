# ruff: noqa
# fmt: off
from runjury_base.thoughts import ThinkingSplitter as ThinkingSplitter  # SHIM
from runjury_base.thoughts import split_at_end_tag as split_at_end_tag  # SHIM
from runjury_base.thoughts import split_thinking as split_thinking  # SHIM
