"""How a rule stands to another."""
