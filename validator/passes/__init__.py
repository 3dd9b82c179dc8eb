"""The five passes: `parse`, `structure`, `content`, `references` and `security`."""
