"""Rules that tell which parts of a passage reach whom."""
