# ruff: noqa
# fmt: off
from runjury_models.chat.messages import content_text as content_text  # SHIM
from runjury_models.chat.messages import function_of as function_of  # SHIM
from runjury_models.chat.messages import read_arguments as read_arguments  # SHIM
