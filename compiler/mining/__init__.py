"""What was found in many conversations, kept until the person decides on it."""
