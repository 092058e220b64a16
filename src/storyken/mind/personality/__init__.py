"""The shared model of the average person, and the choice of what a moment stirs in one character."""
