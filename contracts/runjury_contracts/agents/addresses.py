# ruff: noqa
# fmt: off
from runjury_base.addresses import Address as Address  # SHIM
from runjury_base.addresses import HIDDEN as HIDDEN  # SHIM
from runjury_base.addresses import Rewrite as Rewrite  # SHIM
from runjury_base.addresses import SEALED as SEALED  # SHIM
from runjury_base.addresses import has_common_path as has_common_path  # SHIM
from runjury_base.addresses import host_of as host_of  # SHIM
from runjury_base.addresses import is_sealed as is_sealed  # SHIM
from runjury_base.addresses import may_hold_secret as may_hold_secret  # SHIM
from runjury_base.addresses import reading as reading  # SHIM
from runjury_base.addresses import rewritten as rewritten  # SHIM
from runjury_base.addresses import secrets_in as secrets_in  # SHIM
from runjury_base.addresses import tokens_in as tokens_in  # SHIM
from runjury_base.addresses import writing as writing  # SHIM
