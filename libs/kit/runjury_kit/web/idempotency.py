"""Moved."""

from runjury_kit.idempotency import REPLY_RETENTION as REPLY_RETENTION  # SHIM
from runjury_kit.idempotency import Attempt as Attempt  # SHIM
from runjury_kit.idempotency import replies_table as replies_table  # SHIM
from runjury_kit.web.dependencies import Idempotent as Idempotent  # SHIM
