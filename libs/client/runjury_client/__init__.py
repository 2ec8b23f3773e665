"""The one client of the public API, under the SDK, the command line and the console."""
