"""Every client, as data. docs/clients.md is the same table for people."""

from typing import Literal, NamedTuple

from mcplock.configs.model import KeyPath


class Client(NamedTuple):
    name: str
    project: tuple[str, ...] = ()  # files, from the project's folder; `*` stands for any name
    # Personal files. `{A|b}` is the variable A if it is set, and b otherwise; APP and XDG are system folders.
    user: tuple[str, ...] = ()
    key: KeyPath = ("mcpServers",)
    command: str = "command"
    env: str = "env"
    url: str = "url"
    headers: KeyPath = ("headers",)
    switch: Literal["", "disabled", "enabled"] = ""  # the key that turns an entry off
    excludes: bool = (
        False  # it heeds `mcp.excluded`. `mcp.allowed` proves nothing, as another scope can add to it
    )
    forward: str = ""  # the key that lists variables to pass on by name
    local_type: str = "stdio"
    untyped: str = "http"  # the transport of a `url` with no `type`
    # prefixed: forms such as `${env:VAR}`, but not `${VAR}`. shell: `$VAR` too. remote: only URL and headers.
    expands: Literal["all", "prefixed", "shell", "remote", "nothing"] = "all"
    variable: str = "${%s}"  # how it writes a placeholder
    dotenvs: tuple[str, ...] = ()  # where else it looks for a placeholder's value
    environment: Literal["", "appends PATH", "prefers inherited"] = ""
    passes_environment: bool = False  # known to give servers every variable of its own
    expands_home: bool = False  # `~` in arguments
    overlays: bool = False  # an entry may only adjust one that is defined elsewhere
    rejects_unknown_keys: bool = False
    lists_command: bool = False  # the arguments are in `command`
    remote_only: tuple[str, ...] = ()  # keys that it refuses beside a command
    knows_workspace: bool = False  # it expands ${workspaceFolder}
    starts_anywhere: bool = False  # it may start a project's servers outside the project


_PREFIXED = "${env:%s}"
_VSCODE_STORAGE = "{APP}/Code/User/globalStorage"

CLAUDE_CODE = Client(
    "Claude Code", (".mcp.json",), ("{CLAUDE_CONFIG_DIR|~}/.claude.json",), passes_environment=True
)
VS_CODE = Client(
    "VS Code",
    (".vscode/mcp.json", ".vscode/settings.json", ".devcontainer/devcontainer.json", ".devcontainer.json"),
    ("{APP}/Code/User/mcp.json", "{APP}/Code/User/profiles/*/mcp.json", "{APP}/Code/User/settings.json"),
    key=("servers",),
    expands="prefixed",
    environment="appends PATH",
    passes_environment=True,
    expands_home=True,
    variable=_PREFIXED,
    knows_workspace=True,
)
CONTINUE = Client(
    "Continue",
    tuple(f".continue/mcpServers/*.{ending}" for ending in ("yaml", "yml", "json")),
    (
        "~/.continue/config.yaml",
        *(f"~/.continue/mcpServers/*.{ending}" for ending in ("yaml", "yml", "json")),
    ),
    headers=("requestOptions", "headers"),
    expands="prefixed",
    variable="${{ secrets.%s }}",
    dotenvs=(".env", ".continue/.env", "~/.continue/.env"),
)
CLIENTS = (
    CLAUDE_CODE,
    Client(
        "Claude Desktop",
        user=(
            "{APP}/Claude/claude_desktop_config.json",
            "{LOCALAPPDATA}/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json",
        ),
        expands="nothing",
    ),
    Client(
        "Cursor",
        (".cursor/mcp.json",),
        ("~/.cursor/mcp.json",),
        expands="prefixed",
        variable=_PREFIXED,
        knows_workspace=True,
        starts_anywhere=True,
    ),
    VS_CODE,
    Client(
        "Codex",
        (".codex/config.toml",),
        ("{CODEX_HOME|~/.codex}/config.toml",),
        key=("mcp_servers",),
        headers=("http_headers",),
        forward="env_vars",
        remote_only=("bearer_token_env_var", "env_http_headers", "scopes", "oauth", "oauth_resource", "auth"),
        expands="nothing",
        overlays=True,
        switch="enabled",
    ),
    Client(
        "Gemini CLI",
        (".gemini/settings.json",),
        ("~/.gemini/settings.json",),
        expands="shell",
        dotenvs=(".gemini/.env", ".env", "~/.gemini/.env"),
        excludes=True,
    ),
    Client("Copilot CLI", (".github/mcp.json",), ("{COPILOT_HOME|~/.copilot}/mcp-config.json",)),
    Client(
        "Zed",
        (".zed/settings.json",),
        ("{XDG}/zed/settings.json", "{APPDATA}/Zed/settings.json"),
        key=("context_servers",),
        expands="nothing",
        passes_environment=True,
        overlays=True,
        switch="enabled",
    ),
    Client(
        "opencode",
        ("opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"),
        ("{XDG}/opencode/opencode.json", "{XDG}/opencode/opencode.jsonc", "{OPENCODE_CONFIG}"),
        key=("mcp",),
        env="environment",
        local_type="local",
        expands="prefixed",
        passes_environment=True,
        overlays=True,
        rejects_unknown_keys=True,
        lists_command=True,
        remote_only=("oauth",),
        variable="{env:%s}",
        switch="enabled",
    ),
    Client(
        "Roo",
        (".roo/mcp.json",),
        (f"{_VSCODE_STORAGE}/rooveterinaryinc.roo-cline/settings/mcp_settings.json",),
        expands="prefixed",
        variable=_PREFIXED,
        knows_workspace=True,
        switch="disabled",
    ),
    CONTINUE,
    Client(
        "Kiro",
        (".kiro/settings/mcp.json", ".kiro/agents/*.json"),
        ("~/.kiro/settings/mcp.json", "~/.kiro/agents/*.json"),
        switch="disabled",
    ),
    Client(
        "Amazon Q",
        (".amazonq/mcp.json", ".amazonq/cli-agents/*.json"),
        ("~/.aws/amazonq/mcp.json", "~/.aws/amazonq/cli-agents/*.json"),
        expands="prefixed",
        variable=_PREFIXED,
        environment="prefers inherited",
        passes_environment=True,
        switch="disabled",
    ),
    Client(
        "Windsurf",
        (".devin/mcp_config.json", ".devin/mcp_config.local.json"),
        (
            "~/.codeium/windsurf/mcp_config.json",
            "{XDG}/devin/mcp_config.json",
            "{APPDATA}/devin/mcp_config.json",
        ),
        expands="prefixed",
        variable=_PREFIXED,
        switch="disabled",
    ),
    Client(
        "Cline",
        user=(
            "{CLINE_DATA_DIR|~/.cline/data}/settings/cline_mcp_settings.json",
            f"{_VSCODE_STORAGE}/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
        ),
        untyped="sse",
        variable=_PREFIXED,
        expands="prefixed",
        switch="disabled",
    ),
    Client(
        "Goose",
        user=("{XDG}/goose/config.yaml", "{APPDATA}/Block/goose/config/config.yaml"),
        key=("extensions",),
        command="cmd",
        env="envs",
        url="uri",
        forward="env_keys",
        expands="remote",
        switch="enabled",
    ),
)
BY_NAME = {client.name: client for client in CLIENTS}

# Files that hold much else, and so are searched for servers only under the keys that mean servers there.
SETTINGS_FILES = (
    *("settings.json", "devcontainer.json", ".devcontainer.json"),
    *(".claude.json", "claude_desktop_config.json"),
    *("config.toml", "config.yaml", "opencode.json", "opencode.jsonc"),
)
NESTED_KEYS: tuple[KeyPath, ...] = (("mcp", "servers"), ("customizations", "vscode", "mcp", "servers"))
