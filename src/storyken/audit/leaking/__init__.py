"""The parts of the check for leaks: what a speaker has and lacks, and how closely a draft echoes either."""
