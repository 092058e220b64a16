"""Search inside a viewpoint, and the context that is built from it."""
