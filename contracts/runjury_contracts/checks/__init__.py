"""Every kind of check. The API, the suite file's schema, the events and the console's forms follow from these models.

A model in `rules`, `judged` or `metrics` that gives `kind` a value is a kind. It is listed nowhere else.
"""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from runjury_contracts.checks import judged, metrics, rules
from runjury_contracts.checks.base import *  # noqa: F403
from runjury_contracts.checks.base import BaseCheck
from runjury_contracts.checks.judged import *  # noqa: F403
from runjury_contracts.checks.metrics import *  # noqa: F403
from runjury_contracts.checks.rules import *  # noqa: F403

KINDS: dict[str, type[BaseCheck]] = {
    model.model_fields["kind"].default: model
    for module in (rules, judged, metrics)
    for model in vars(module).values()
    if isinstance(model, type) and issubclass(model, BaseCheck) and not model.model_fields["kind"].is_required()
}

if TYPE_CHECKING:
    Check = BaseCheck
else:
    Check = Annotated[reduce(or_, KINDS.values()), Field(discriminator="kind")]
