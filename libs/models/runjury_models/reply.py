# ruff: noqa
# fmt: off
from runjury_models.http.reply import HttpReply  # SHIM
Reply = HttpReply  # SHIM
