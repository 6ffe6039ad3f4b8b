- id: mcplock
  name: mcplock
  description: Check the lock, and the MCP client configs against it. Starts no server.
  entry: mcplock verify --offline --allow-pending
  language: python
  pass_filenames: false
  always_run: true # the lock can name any file as a config, and a deletion counts too
