"""OpenAI's chat protocol, as providers really speak it. `call.chat` is the way in."""

# ruff: noqa
# fmt: off
from runjury_models.chat.call import TOKEN_CAPS as TOKEN_CAPS  # SHIM
from runjury_models.chat.call import chat as chat  # SHIM
from runjury_models.chat.completion import Completion as Completion  # SHIM
