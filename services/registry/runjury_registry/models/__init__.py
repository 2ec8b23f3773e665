"""The models that agents and judges call."""
