"""Who was where, and the gate that turns that into viewpoints."""
