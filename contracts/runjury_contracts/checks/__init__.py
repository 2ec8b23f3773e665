# ruff: noqa
# fmt: off
from runjury_checks.check import BaseCheck as BaseCheck  # SHIM
from runjury_checks.judged import JudgedCheck as JudgedCheck  # SHIM
from runjury_checks.judged import ScoredCheck as ScoredCheck  # SHIM
from runjury_checks.judged import Metric as Metric  # SHIM
from runjury_checks.check import Sight as Sight  # SHIM
from runjury_checks.check import Source as Source  # SHIM
from runjury_checks.check import INPUT_SOURCES as INPUT_SOURCES  # SHIM
from runjury_checks.check import OUTPUT_SOURCES as OUTPUT_SOURCES  # SHIM
from runjury_checks.kinds import KINDS as KINDS  # SHIM
from runjury_checks.kinds import Check as Check  # SHIM
from runjury_checks.prompts.checklist import AdaptiveMetric as AdaptiveMetric  # SHIM
from runjury_checks.kinds.tool_use import ExpectedCall as ExpectedCall  # SHIM
from runjury_checks.kinds.custom_labels import CustomLabel as CustomLabel  # SHIM
from runjury_checks.kinds.contains import Contains as Contains  # SHIM
from runjury_checks.kinds.not_contains import NotContains as NotContains  # SHIM
from runjury_checks.kinds.no_pattern import NoPattern as NoPattern  # SHIM
from runjury_checks.kinds.equals import Equals as Equals  # SHIM
from runjury_checks.kinds.near_match import NearMatch as NearMatch  # SHIM
from runjury_checks.kinds.response_time import ResponseTime as ResponseTime  # SHIM
from runjury_checks.kinds.uses_tool import UsesTool as UsesTool  # SHIM
from runjury_checks.kinds.found_by_search import FoundBySearch as FoundBySearch  # SHIM
from runjury_checks.kinds.keywords import Keywords as Keywords  # SHIM
from runjury_checks.kinds.tool_use import ToolUse as ToolUse  # SHIM
from runjury_checks.kinds.blocked import WasBlocked as WasBlocked  # SHIM
from runjury_checks.kinds.matches_pattern import MatchesPattern as MatchesPattern  # SHIM
from runjury_checks.kinds.json_schema import JsonSchema as JsonSchema  # SHIM
from runjury_checks.kinds.http import Http as Http  # SHIM
from runjury_checks.kinds.format import Format as Format  # SHIM
from runjury_checks.kinds.polite_tone import PoliteTone as PoliteTone  # SHIM
from runjury_checks.kinds.no_hallucination import NoHallucination as NoHallucination  # SHIM
from runjury_checks.kinds.llm_judge import LlmJudge as LlmJudge  # SHIM
from runjury_checks.kinds.general_quality import GeneralQuality as GeneralQuality  # SHIM
from runjury_checks.kinds.compare_meaning import CompareMeaning as CompareMeaning  # SHIM
from runjury_checks.kinds.text_similarity import TextSimilarity as TextSimilarity  # SHIM
from runjury_checks.kinds.custom_labels import CustomLabels as CustomLabels  # SHIM
from runjury_checks.kinds.final_response_quality import FinalResponseQuality as FinalResponseQuality  # SHIM
from runjury_checks.kinds.tool_use_quality import ToolUseQuality as ToolUseQuality  # SHIM
from runjury_checks.kinds.task_success import TaskSuccess as TaskSuccess  # SHIM
from runjury_checks.kinds.hallucination import Hallucination as Hallucination  # SHIM
from runjury_checks.kinds.safety import Safety as Safety  # SHIM

# Goes when its users read `not kind.uses_model`.
from runjury_checks import rules
RuleCheck = rules.RuleCheck | Http
