# ruff: noqa
# fmt: off
from runjury_models.chat.completion import Completion as Completion  # SHIM
from runjury_models.chat.completion import Delta as Delta  # SHIM
from runjury_models.chat.choice import RawReply  # SHIM
Wire = RawReply  # SHIM
