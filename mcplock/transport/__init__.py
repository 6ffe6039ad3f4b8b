"""Channels that carry JSON-RPC messages to a server and back, without judging them."""
