"""The Python API, which every shell calls."""
