"""`demo`: the real commands, run on a bundled server in a temporary folder."""
