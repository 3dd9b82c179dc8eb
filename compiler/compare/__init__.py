"""How two rules stand to each other. Whether they are one rule is in `core/rule_key.py`."""
