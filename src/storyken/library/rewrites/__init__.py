"""The steps of a rewrite: its receipt, its prompt, and the audit of its result."""
