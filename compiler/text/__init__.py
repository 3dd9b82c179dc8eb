"""A person's text: its prose, its code, the things that it names, its insults."""
