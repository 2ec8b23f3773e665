# ruff: noqa
# fmt: off
from runjury_checks.check import BaseCheck as BaseCheck  # SHIM
from runjury_checks.check import INPUT_SOURCES as INPUT_SOURCES  # SHIM
from runjury_checks.check import OUTPUT_SOURCES as OUTPUT_SOURCES  # SHIM
from runjury_checks.check import Source as Source  # SHIM
from runjury_checks.check import Sight as Sight  # SHIM
from runjury_checks.judged import JudgedCheck as JudgedCheck  # SHIM
from runjury_checks.judged import ScoredCheck as ScoredCheck  # SHIM
from runjury_checks.judged import Metric as Metric  # SHIM
from runjury_checks.judged import SlowCheck as SlowCheck  # SHIM
