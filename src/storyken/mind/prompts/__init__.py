"""One module for each thing that is asked of a model: the messages, and the shape of the answer."""
