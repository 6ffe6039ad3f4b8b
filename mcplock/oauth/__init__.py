"""Tokens for remote servers. Only `tokens` and `signin` import the MCP SDK, which takes 0.6 s."""
