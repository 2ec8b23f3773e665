"""Runjury's Python SDK. A name is imported when it is first used, so that `import runjury` costs nothing."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from runjury.calibration.service import Calibration as Calibration
    from runjury.calibration.service import calibrate as calibrate
    from runjury.calibration.terminal import print_calibration as print_calibration
    from runjury.client import AsyncClient as AsyncClient
    from runjury.datasets import DatasetError as DatasetError
    from runjury.evals.results import EvalResult as EvalResult
    from runjury.evals.results import LossClusters as LossClusters
    from runjury.publisher import Delivery as Delivery
    from runjury.reports.html.page import to_html as to_html
    from runjury.reports.json import read_reports as read_reports
    from runjury.reports.json import to_json as to_json
    from runjury.reports.junit import to_junit as to_junit
    from runjury.reports.markdown import to_markdown as to_markdown
    from runjury.reports.terminal import print_comparison as print_comparison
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
    from runjury_kit.settings import SetupError as SetupError
    from runjury_statistics.comparing import compare as compare

_HOMES = {
    "AsyncClient": "runjury.client",
    "Calibration": "runjury.calibration.service",
    "Client": "runjury.sync_client",
    "Comparison": "runjury_contracts.runs.statistics",
    "DatasetError": "runjury.datasets",
    "Delivery": "runjury.publisher",
    "EvalResult": "runjury.evals.results",
    "LossClusters": "runjury.evals.results",
    "Refused": "runjury_base.problems",
    "Report": "runjury_contracts.runs.runs",
    "Run": "runjury_contracts.runs.runs",
    "SetupError": "runjury_kit.settings",
    "SuiteError": "runjury.suite.errors",
    "SuiteFile": "runjury.suite.file",
    "Unavailable": "runjury_base.problems",
    "calibrate": "runjury.calibration.service",
    "compare": "runjury_statistics.comparing",
    "print_calibration": "runjury.calibration.terminal",
    "print_comparison": "runjury.reports.terminal",
    "print_report": "runjury.reports.terminal",
    "read_reports": "runjury.reports.json",
    "read_suite": "runjury.suite.file",
    "to_html": "runjury.reports.html.page",
    "to_json": "runjury.reports.json",
    "to_junit": "runjury.reports.junit",
    "to_markdown": "runjury.reports.markdown",
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'runjury' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
