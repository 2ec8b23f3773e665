"""RE2 patterns: compiling them, and working out what they can match."""
