"""Scripts that play a plan with one tool each: `SCRIPT plan.json`, in an empty folder.

They run in that tool's own environment, so they import nothing from the project.
"""
