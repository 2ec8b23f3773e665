"""Moved."""

from runjury_kit.web.dependencies import MayEvaluate as MayEvaluate  # SHIM
from runjury_kit.web.dependencies import MayReadRun as MayReadRun  # SHIM
from runjury_kit.web.dependencies import MayWorkOnRun as MayWorkOnRun  # SHIM
from runjury_kit.web.dependencies import Need as Need  # SHIM
