"""Rules that read what an English text states about people and things."""
