"""How a destination reports that it did not take a notice."""


class NotDelivered(Exception):
    """A delivery failed. The message is in our own words, so it holds no secret and the organization may read it."""

    def __init__(self, reason: str, *, retryable: bool) -> None:
        super().__init__(reason)
        self.retryable = retryable
