"""The parameters that the routes of several features share."""

from typing import Annotated

from pydantic import Field

from runjury_kit.web.dependencies import service_state
from runjury_kit.web.parameters import Depends
from runjury_registry.evaluations.service import Edit
from runjury_registry.tenant import Registry

TheRegistry = Annotated[Registry, Depends(service_state)]
BasedOn = Annotated[
    int | None, Field(description="The version that was edited. If a newer one exists, the answer is 409.")
]
Version = Annotated[
    int | None, Field(ge=1, lt=2**31, description="Of the evaluation. By default the newest published one.")
]
DraftNumber = Annotated[
    int | None,
    Field(ge=1, lt=2**31, description="For an admin: edit this draft. The answer is the draft that takes its place."),
]
Restores = Annotated[
    int | None,
    Field(
        ge=1,
        lt=2**31,
        description="For a rollback: the version that this goes back to. The model keeps that version's name and "
        "parameters, and the endpoint its secret headers.",
    ),
]


async def _edit(evaluation: str, based_on: BasedOn = None, draft: DraftNumber = None) -> Edit:
    return Edit(evaluation, based_on, draft)


Editing = Annotated[Edit, Depends(_edit)]
