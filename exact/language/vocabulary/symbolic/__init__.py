"""Words for parameters, and for claims about every model."""
