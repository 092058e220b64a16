"""What each turn was given, and what came of it."""
