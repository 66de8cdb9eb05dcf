"""Sets of gambles that a user writes down, and the axioms that they satisfy."""
