"""The Python API. Users import it from `mcplock` itself."""
