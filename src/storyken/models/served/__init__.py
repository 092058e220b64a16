"""Chat models behind a server, and all that such servers get wrong. `providers.connect` is the way in."""
