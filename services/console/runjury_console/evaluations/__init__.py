"""Listing, adding and changing evaluations, editing their scenarios and drafts, and starting their runs."""
