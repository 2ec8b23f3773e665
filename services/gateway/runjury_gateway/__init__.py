"""The one public port: it authenticates each call, and hands it to the service that owns the answer."""
