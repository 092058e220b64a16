"""Minds: personality, memories as they fade and merge, and what is asked of a chat model."""
