"""Pass 5: Semgrep rules over what a model would read. docs/contributing/security-pass.md describes the method."""

from skillbank.validator.passes.security.extract import Extract, extract
from skillbank.validator.passes.security.rule_files import catalogue, fingerprint
from skillbank.validator.passes.security.scan import Scan

__all__ = ["Extract", "Scan", "catalogue", "extract", "fingerprint"]
