"""What the routes work with."""

from typing import Annotated

from fastapi import Depends

from runjury_ingest.intake import Intake
from runjury_kit.web.dependencies import service_state

TheIntake = Annotated[Intake, Depends(service_state)]
