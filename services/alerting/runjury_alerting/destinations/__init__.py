"""Where an organization's notices go: mail addresses, a Slack webhook, and the operator's own destinations."""
