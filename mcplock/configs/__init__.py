"""Clients' configs: finding them, reading their servers, filling in their placeholders, and wrapping them."""
