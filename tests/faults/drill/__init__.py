"""Faults under steady load, and an audit of what is stored afterwards. `docs/guarantees.md` describes it."""
