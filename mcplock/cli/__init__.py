"""The command line. Commands parse, call a workflow, and print."""
