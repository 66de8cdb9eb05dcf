"""Credal networks under strong independence."""

from exact.models.networks.network import CredalNetwork, credal_network

__all__ = ["CredalNetwork", "credal_network"]
