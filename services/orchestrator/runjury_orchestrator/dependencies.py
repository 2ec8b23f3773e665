"""What the routes of all features share."""

from typing import Annotated

from fastapi import Depends

from runjury_kit.web.dependencies import service_state
from runjury_orchestrator.state import State

TheState = Annotated[State, Depends(service_state)]
