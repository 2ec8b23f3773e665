"""`POST /v1/chat/completions`: a guarded turn in OpenAI's protocol."""
