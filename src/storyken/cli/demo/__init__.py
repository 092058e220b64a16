"""A short story with a secret, played through the real engine."""
