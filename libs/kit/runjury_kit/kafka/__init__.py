"""Events over Kafka."""

from runjury_kit.kafka.bus import KafkaBus
from runjury_kit.kafka.topics import create_topics

__all__ = ["KafkaBus", "create_topics"]
