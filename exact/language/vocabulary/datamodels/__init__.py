"""Words for data models and estimators."""
