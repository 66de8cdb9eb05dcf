"""Words for sequences and their averages."""
