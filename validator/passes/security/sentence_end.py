"""Where a sentence ends, for the scorer and for `stance`."""

# Not core.sentences: that keeps a quotation whole and joins "Unless..." to the sentence before, so an attacker could
# put an order under an earlier "never". The scorer's weights were also fitted to these cuts.
SENTENCE_END = r"(?<=[.!?।])(?<!e\.g\.)(?<!i\.e\.)(?<!\d\.)[\"')]* |。"
