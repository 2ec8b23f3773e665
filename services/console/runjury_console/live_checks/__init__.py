"""An agent's live checks."""
