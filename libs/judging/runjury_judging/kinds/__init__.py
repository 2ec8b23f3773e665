"""One module for each kind of judged check, named for the kind.

A module has `rule(check)`, which words what the answer is held to, and a `VERSION` that goes up when the words change.
"""
