"""The body of a request that publishes turns."""

import json
from typing import Any

from runjury_base.json_size import TooManyValues, check_values
from runjury_base.limits import Limits
from runjury_base.problems import Refused
from runjury_base.text import json_text
from runjury_kit.web.bodies import too_deep, too_many_values


def read_batch(body: bytes, limits: Limits) -> Any:
    """An event, or a list of them, as yet neither cleaned nor validated. Raises Refused."""
    try:
        check_values(text := json_text(body), limits.most_values)
        document = json.loads(text)
    except TooManyValues as error:
        _check_count(error.beginning, limits)
        raise too_many_values(limits) from None
    except RecursionError:
        raise too_deep(limits) from None
    except ValueError as error:
        raise Refused(422, f"The request body is not JSON: {error}.") from None
    if not isinstance(document, dict | list):
        raise Refused(422, "The request body must be an event, or an array of events.")
    _check_count(document, limits)
    return document


def _check_count(document: Any, limits: Limits) -> None:
    if isinstance(document, list) and len(document) > limits.max_request_events:
        raise Refused(422, f"The request is past {limits.describe('max_request_events', 'events')}.")
