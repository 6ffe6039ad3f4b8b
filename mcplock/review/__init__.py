"""`review`: one decision at a time.

`plan` turns what waits in the lock into steps, `sitting` walks through them, and `ledger` saves and signs.
None of those knows the terminal: `page` writes a step as lines, `tty` reads keys, and `screen` joins them.
"""
