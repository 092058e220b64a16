"""The OpenAPI spec, and the reference that is written from it."""
