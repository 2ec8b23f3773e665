"""Loss analyses: why failures happened, and which of them are alike."""
