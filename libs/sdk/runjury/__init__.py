"""Runjury's Python SDK. A name is imported when it is first used, so that `import runjury` costs nothing."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from runjury import types as types
    from runjury.calibration.service import Calibration as Calibration
    from runjury.calibration.service import calibrate as calibrate
    from runjury.calibration.terminal import print_calibration as print_calibration
    from runjury.client import AsyncClient as AsyncClient
    from runjury.datasets import DatasetError as DatasetError
    from runjury.evals.results import EvalResult as EvalResult
    from runjury.evals.results import LossClusters as LossClusters
    from runjury.publisher import PublishSummary as PublishSummary
    from runjury.reports.html.page import to_html as to_html
    from runjury.reports.json import read_reports as read_reports
    from runjury.reports.json import to_json as to_json
    from runjury.reports.junit import to_junit as to_junit
    from runjury.reports.markdown import to_markdown as to_markdown
    from runjury.reports.terminal import print_comparison as print_comparison
    from runjury.reports.terminal import print_leaderboard as print_leaderboard
    from runjury.reports.terminal import print_report as print_report
    from runjury.suite.errors import SuiteError as SuiteError
    from runjury.suite.file import SuiteFile as SuiteFile
    from runjury.suite.file import read_suite as read_suite
    from runjury.sync_client import Client as Client
    from runjury_base.problems import Refused as Refused
    from runjury_base.problems import Unavailable as Unavailable
    from runjury_contracts.runs.runs import Report as Report
    from runjury_contracts.runs.runs import Run as Run
    from runjury_contracts.runs.statistics import Comparison as Comparison
    from runjury_contracts.turns.guard import GuardReply as GuardReply
    from runjury_kit.settings import SetupError as SetupError
    from runjury_statistics.comparison import compare as compare
    from runjury_statistics.leaderboard import leaderboards as leaderboards

_NAMES = {
    "runjury.calibration.service": "Calibration calibrate",
    "runjury.calibration.terminal": "print_calibration",
    "runjury.client": "AsyncClient",
    "runjury.datasets": "DatasetError",
    "runjury.evals.results": "EvalResult LossClusters",
    "runjury.publisher": "PublishSummary",
    "runjury.reports.html.page": "to_html",
    "runjury.reports.json": "read_reports to_json",
    "runjury.reports.junit": "to_junit",
    "runjury.reports.markdown": "to_markdown",
    "runjury.reports.terminal": "print_comparison print_leaderboard print_report",
    "runjury.suite.errors": "SuiteError",
    "runjury.suite.file": "SuiteFile read_suite",
    "runjury.sync_client": "Client",
    "runjury_base.problems": "Refused Unavailable",
    "runjury_contracts.runs.runs": "Report Run",
    "runjury_contracts.runs.statistics": "Comparison",
    "runjury_contracts.turns.guard": "GuardReply",
    "runjury_kit.settings": "SetupError",
    "runjury_statistics.comparison": "compare",
    "runjury_statistics.leaderboard": "leaderboards",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name == "types":
            return import_module("runjury.types")
        if name not in _HOMES:
            raise AttributeError(f"module 'runjury' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
