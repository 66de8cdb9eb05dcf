"""Exact arithmetic. These files compute with numbers, vectors, polynomials and cones, and know of no proof."""
