"""Game NPCs: saves, turns, and what a modder sets up."""
