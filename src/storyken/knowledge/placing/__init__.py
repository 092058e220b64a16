"""Rules that tell from an event's words who is there."""
