"""Parameters as a kind of number: formulas, their ranges, and the questions that they ask of models."""
