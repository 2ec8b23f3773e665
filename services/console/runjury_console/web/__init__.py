"""What every page stands on: the ctx, its cookies, the API and the templates."""
