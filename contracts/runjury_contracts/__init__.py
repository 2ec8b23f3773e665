"""What services and clients agree on: events, topics, API documents and checks. No I/O."""
