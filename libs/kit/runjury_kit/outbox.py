# ruff: noqa
# fmt: off
from runjury_kit.bus.outbox import BATCH_RECORDS as BATCH_RECORDS  # SHIM
from runjury_kit.bus.outbox import Message as Message  # SHIM
from runjury_kit.bus.outbox import Outbox as Outbox  # SHIM
from runjury_kit.bus.outbox import is_full as is_full  # SHIM
from runjury_kit.bus.outbox import within_batch_bytes as within_batch_bytes  # SHIM
