"""The one public door: authenticates each call, and hands it to the service that owns the answer."""
