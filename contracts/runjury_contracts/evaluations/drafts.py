# ruff: noqa
# fmt: off
from runjury_contracts.evaluations.evaluations import DraftSummary as DraftSummary  # SHIM
from runjury_contracts.evaluations.evaluations import EvaluationDraftSpec as EvaluationDraftSpec  # SHIM
from runjury_contracts.evaluations.evaluations import ThreadToSave as ThreadToSave  # SHIM
