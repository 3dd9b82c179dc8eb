from teaching import teach


def test_a_compile_under_the_quick_gate_starts_no_semgrep(repo, quick_gate, monkeypatch):
    monkeypatch.delattr("skillbank.validator.passes.security.scan.Run")
    teach("Write dates in UTC.")
    assert set(quick_gate) == {"demo"}
    assert "Write dates in UTC." in repo.git("show", "HEAD:.agents/skills/demo/SKILL.md")
