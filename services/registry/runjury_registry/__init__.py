"""Owns who may come in, and the versioned definitions of models, agents and evaluations.

A change is an async function in its feature's service.py. A plain read is a function of a `Tenant`, which is called
through `Registry.read`. Neither needs HTTP.
"""
