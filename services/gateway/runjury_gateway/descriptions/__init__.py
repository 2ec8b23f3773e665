"""The documents that describe the API, the events and the suite file."""
