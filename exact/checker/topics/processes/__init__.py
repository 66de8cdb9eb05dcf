"""Data models and estimators."""
