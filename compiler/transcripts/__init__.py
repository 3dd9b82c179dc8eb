"""Find any agent's transcript, and read it into the one model of a conversation."""
