"""The events, from their catalogue."""

from runjury_contracts.events.topics import CATALOGUE
from tests.docs.generate.markdown import table


def every_event():
    rows = [
        [
            f"`{channel.event_type}`",
            f"`runjury.{channel.event.topic}`",
            ", ".join(channel.producers),
            ", ".join(channel.consumers),
            channel.event.__doc__,
        ]
        for channel in CATALOGUE
    ]
    return table(["Type", "Topic", "From", "To", "Says"], rows)
