"""The I/O of slow checks: calls to judges, embedding models and services, and the turns and rubrics that they need."""
