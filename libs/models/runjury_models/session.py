# ruff: noqa
# fmt: off
from runjury_models.http.sender import AddressRefused as AddressRefused  # SHIM
from runjury_models.http.sender import open_session as open_session  # SHIM
