"""The commands that learn from conversations, and the questions that they ask."""
