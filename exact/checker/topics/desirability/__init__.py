"""Natural extension, and sets of gambles."""
