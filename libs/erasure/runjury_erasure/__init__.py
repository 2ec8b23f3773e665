"""Carrying out deletion orders and retention in every service, and keeping deleted data from coming back."""
