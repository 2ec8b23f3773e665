"""The test set of an evaluation, and its cases."""
