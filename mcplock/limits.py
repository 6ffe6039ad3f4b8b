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
CONFIRM_BYTES = 4 * MIB  # a call that a person is asked to read
CONFIRM_SECONDS = 300.0
SEEN_BYTES = 1024 * MIB  # blocked text kept for one server
SEEN_TEXTS = 5  # blocked texts kept for one item; the oldest makes way

LOCK_BYTES = 512 * MIB
CONFIG_BYTES = 128 * MIB

# The audit log's retention.
AUDIT_DAYS = 90
AUDIT_BYTES = 1024 * MIB  # the whole folder
AUDIT_CONNECTION_BYTES = 512 * MIB  # so that one busy connection cannot push out all the others
AUDIT_PART_BYTES = 16 * MIB  # one file, with the definitions that it uses
AUDIT_ARGUMENTS = 64  # named in one record; the rest are counted
AUDIT_TEXT = 256  # characters of a name or a reason
LAUNCH_CHARACTERS = 1 * MIB  # of one server's command, arguments, URL, variables and headers together

MARKDOWN_BYTES = 1_000_000  # GitHub drops a job summary of more than 1 MiB
ANNOTATION_CHARACTERS = 4_000  # GitHub's runner cuts an annotation's message at 4,096
