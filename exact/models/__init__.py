"""The kinds of model, one package for each."""
