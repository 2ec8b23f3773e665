# ruff: noqa
# fmt: off
from runjury_directory.client import Directory as Directory  # SHIM
from runjury_directory.client import directory_of as directory_of  # SHIM
from runjury_directory.client import token_hash as token_hash  # SHIM
from runjury_billing.allowances import NotAdmitted as NotAdmitted  # SHIM
