"""The rubrics that a judge wrote for each case of an evaluation, kept so that every run is graded by the same ones.

They are erased with their evaluation. Those of an unsaved or a real conversation, or of a run on somebody's behalf, go
with the turn that they were written for.
"""
