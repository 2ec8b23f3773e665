"""What the routes work with."""

from typing import Annotated

from fastapi import Depends

from runjury_ingest.app import Ingest
from runjury_kit.web.routing import service_state

TheIngest = Annotated[Ingest, Depends(service_state)]
