# ruff: noqa
# fmt: off
from runjury_checks.prompts.checklist import AdaptiveMetric as AdaptiveMetric  # SHIM
