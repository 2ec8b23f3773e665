"""The `runjury` command.

Modules that `--help` loads write `runjury.Refused` and the like, which the SDK imports only when they are first used.
"""
