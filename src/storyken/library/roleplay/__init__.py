"""Imports from role-play programs."""
