"""Where a text holds a secret: by its shape, by its label, or by its position in a command."""
