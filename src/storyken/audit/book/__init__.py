"""Checks of a whole story against itself, which need no ledger. Each takes time in step with the story's length."""
