"""Read the bank for a person or an agent, behind the scope gate."""
