"""Asking an agent once, be it a model or an endpoint, and reading what it replied."""
