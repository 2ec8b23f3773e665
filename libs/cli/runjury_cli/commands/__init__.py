"""A module with a Typer `app` for each command, or for a few small ones. Each imports what is heavy when it runs."""
