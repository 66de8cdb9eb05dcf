"""Words for exchangeability and other symmetries."""
