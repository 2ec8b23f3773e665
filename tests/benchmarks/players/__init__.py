"""Scripts that play a benchmark with one tool each, in an empty folder.

They run in that tool's own environment, so they import nothing from the project.
"""
