"""Models of many variables, whose proofs are checked bag by bag on a tree decomposition."""
