"""The language server: `ide`'s answers in the Language Server Protocol. Only this package knows UTF-16."""
