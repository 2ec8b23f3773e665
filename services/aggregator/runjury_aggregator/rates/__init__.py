"""Pass rates, trends and traffic, counted from real turns."""
