"""What every page uses: its context, the middleware, the templates and their formats."""
