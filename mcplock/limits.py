"""Every stated limit. Each is far above what real servers and users bring; docs/limits.md lists them."""

MIB = 1024 * 1024

MESSAGE_BYTES = 128 * MIB
NESTING = 200  # the JSON parser's own bound

# For one fetch of one server.
FETCH_BYTES = 256 * MIB
FETCH_SECONDS = 120.0
PAGES = 10_000
ITEMS = 100_000
STRAY_MESSAGES = 100_000  # lines that answer nothing we asked

SERVERS_AT_ONCE = 16
OPEN_REQUESTS = 10_000

LOCK_BYTES = 512 * MIB
CONFIG_BYTES = 128 * MIB
