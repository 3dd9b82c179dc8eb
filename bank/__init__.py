"""Stores skills in git. Changes are validated, approved and committed through `door`."""
