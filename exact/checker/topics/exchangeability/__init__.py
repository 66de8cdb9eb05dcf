"""Exchangeability and other symmetries."""
