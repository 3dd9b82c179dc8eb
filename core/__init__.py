"""The types and text helpers that every other package shares."""
