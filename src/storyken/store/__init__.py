"""SQL and migrations. Nothing above this layer writes a query."""
