"""A reply's JSON, held to the limits before it is parsed."""

from runjury_base.json_size import TooManyValues, check_values
from runjury_base.limits import Limits
from runjury_models.failures import AttemptFailed, TooLarge


def within_values(text: str, limits: Limits) -> str:
    try:
        check_values(text, limits.most_values)
    except TooManyValues:
        raise TooLarge(f"the reply has {limits.describe_values()}") from None
    except RecursionError:
        raise nested_too_deeply(limits) from None
    return text


def nested_too_deeply(limits: Limits) -> AttemptFailed:
    return AttemptFailed(f"the reply is nested too deeply, past {limits.describe('max_depth', 'levels')}")
