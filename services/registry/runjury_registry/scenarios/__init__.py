"""The scenarios of an evaluation."""
