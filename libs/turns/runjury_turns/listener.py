# ruff: noqa
# fmt: off
from runjury_turns.request import ReplyListener  # SHIM
Listener = ReplyListener  # SHIM
