"""The sample agent and suite that `runjury demo` evaluates."""
