"""The auditor: what a draft gives away or gets wrong. It may read across viewpoints, and writes no memory."""
