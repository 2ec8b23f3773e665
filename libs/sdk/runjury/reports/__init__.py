"""The report of a run, for a terminal, a program, a CI system and a pull request."""
