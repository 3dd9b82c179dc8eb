"""The learned scores: how likely a sentence is a lasting rule, and a turn a correction."""
