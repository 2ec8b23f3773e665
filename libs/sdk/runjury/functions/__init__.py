"""The user's own Python functions as agents and checks. Only this package imports or calls one."""
