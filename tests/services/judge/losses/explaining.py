# ruff: noqa
# fmt: off
from tests.services.judge.analyses.explainer import Explainer as Explainer  # SHIM
from tests.services.judge.analyses.explainer import analysed as analysed  # SHIM
from tests.services.judge.analyses.explainer import ended as ended  # SHIM
from tests.services.judge.analyses.explainer import finding as finding  # SHIM
from tests.services.judge.analyses.explainer import graded as graded  # SHIM
from tests.services.judge.analyses.explainer import members_of as members_of  # SHIM
from tests.services.judge.analyses.explainer import offered as offered  # SHIM
from tests.services.judge.analyses.explainer import recording as recording  # SHIM
