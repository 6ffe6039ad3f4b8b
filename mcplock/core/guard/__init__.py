"""The guard: one state machine from messages to decisions, for the proxy and the Python wrapper.

It holds two invariants, over any order of messages:

1. No definition that is not approved reaches the client.
2. No call reaches the server unless its tool, as last listed on this connection, is approved.

Read it in this order:

    machine       what a driver calls
    client_side   each message from the client, and the call that may pass
    server_side   each message from the server, and the answer that may pass
    screen        definitions and calls against the lock
    shelf         what the server has listed
    ledger        which requests are open
    lister        listing on the client's behalf, while its requests wait
    announcer     telling the client of our own changes
    confirm       a person's yes
"""
