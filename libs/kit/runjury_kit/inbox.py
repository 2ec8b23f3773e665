# ruff: noqa
# fmt: off
from runjury_kit.bus.inbox import Inbox as Inbox  # SHIM
from runjury_kit.bus.inbox import InboxRecord as InboxRecord  # SHIM
