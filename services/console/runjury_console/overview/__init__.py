"""The first page: how each agent is doing, and what needs somebody."""
