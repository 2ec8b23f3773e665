"""Moved."""

from runjury_kit.web.dependencies import AnAdmin as AnAdmin  # SHIM
from runjury_kit.web.dependencies import AnyCaller as AnyCaller  # SHIM
from runjury_kit.web.dependencies import APerson as APerson  # SHIM
from runjury_kit.web.dependencies import MayEvaluate as MayEvaluate  # SHIM
from runjury_kit.web.dependencies import MayManage as MayManage  # SHIM
from runjury_kit.web.dependencies import MayManageAll as MayManageAll  # SHIM
from runjury_kit.web.dependencies import MayPublish as MayPublish  # SHIM
from runjury_kit.web.dependencies import MayRead as MayRead  # SHIM
from runjury_kit.web.dependencies import MayReadRun as MayReadRun  # SHIM
from runjury_kit.web.dependencies import MayTakeTurns as MayTakeTurns  # SHIM
from runjury_kit.web.dependencies import MayWorkOnRun as MayWorkOnRun  # SHIM
from runjury_kit.web.dependencies import Paged as Paged  # SHIM
from runjury_kit.web.dependencies import TheContext as TheContext  # SHIM
from runjury_kit.web.dependencies import VersionNumber as VersionNumber  # SHIM
from runjury_kit.web.dependencies import service_state as service_state  # SHIM
