"""One module for each command, named for it, with its Typer `app`. Each imports what is heavy only when it runs."""
