"""The people of an organization, with their roles and passwords."""
