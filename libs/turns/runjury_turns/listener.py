"""Hears a model agent's reply, for whoever has to pass it on."""

from runjury_models.completion import Completion, Delta
from runjury_models.outbound import CallFailed


class Listener:
    """This one only remembers how the last call ended. Endpoint agents tell it nothing."""

    def __init__(self) -> None:
        self.completion: Completion | None = None
        self.failure: CallFailed | None = None

    async def on_delta(self, delta: Delta) -> None:
        """Awaited for each chunk of a streamed reply. No check has read it yet."""
