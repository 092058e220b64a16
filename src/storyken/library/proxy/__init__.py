"""What the OpenAI-compatible proxy does to a request and to its reply."""
