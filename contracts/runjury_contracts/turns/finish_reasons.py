"""Which of the providers' finish reasons say that a reply is not whole."""

from runjury_contracts.turns.turns import CutOff

_PROVIDERS_FAULTS = "interrupted abort cancelled insufficient_system_resource network_error"
_SPELLINGS: dict[CutOff, str] = {
    "length": "length max_tokens max_output_tokens model_length token_limit model_context_window_exceeded",
    "content_filter": (
        "content_filter content_filtered guardrail_intervened refusal sensitive error_toxic "
        "safety image_safety recitation blocklist prohibited_content spii"
    ),
    "interrupted": f"{_PROVIDERS_FAULTS} time_limit repetition",
}
_CUT_OFF = {spelling: cut_off for cut_off, spellings in _SPELLINGS.items() for spelling in spellings.split()}


def cut_off_by(finish_reason: str | None) -> CutOff | None:
    return _CUT_OFF.get(_word(finish_reason))


def is_providers_fault(finish_reason: str | None) -> bool:
    """Whether the server gave the reply up, through nothing that the model wrote."""
    return _word(finish_reason) in _PROVIDERS_FAULTS.split()


def _word(finish_reason: str | None) -> str:
    """Gemini adds a cause after a colon, as in `content_filter: RECITATION`."""
    return (finish_reason or "").partition(":")[0].strip().lower()
