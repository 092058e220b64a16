"""A character's summary, diary and proposed facts. All are memories and lessons underneath."""
