"""The guard: one state machine from messages to decisions, for the proxy and the Python wrapper.

It holds two invariants, over any order of messages:

1. No definition that is not approved reaches the client.
2. No call reaches the server unless its tool, as last listed on this connection, is approved.

`machine` routes messages, `screen` judges the definitions in them, `shelf` remembers what was listed,
`announcer` tells the client of our own changes, and `confirm` adds a person's yes.
"""
