# ruff: noqa
# fmt: off
from runjury_models.chat.memory import ModelMemory  # SHIM
Memory = ModelMemory  # SHIM
from runjury_models.chat.memory import model_key as model_key  # SHIM
