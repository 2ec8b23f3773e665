"""When a score passes."""

_FLOAT_ERROR = 1e-9


def reaches(score: float, threshold: float) -> bool:
    """Inclusive, also where arithmetic left the score a hair short: 1 - 0.9 reaches 0.1."""
    return score >= threshold - _FLOAT_ERROR
