# ruff: noqa
# fmt: off
from runjury_grading.methods import Lacking as Lacking  # SHIM
from runjury_grading.methods import READERS as READERS  # SHIM
from runjury_grading.methods import checks_for as checks_for  # SHIM
from runjury_grading.methods import conversations as conversations  # SHIM
from runjury_grading.methods import default_methods as default_methods  # SHIM
from runjury_grading.methods import methods_after as methods_after  # SHIM
from runjury_grading.methods import unread as unread  # SHIM
