"""The parts of `actions`: reading who does what, and what that means for the company."""
