"""Draft by a language model, and check its answer against the transcript."""
