"""Words for credal sets, tables and decisions."""
