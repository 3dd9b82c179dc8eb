import click


@click.command(epilog="Example: smb rules broken-link")
@click.argument("rule_id", metavar="[ID]", required=False)
@click.option("--markdown", is_flag=True, hidden=True)
def rules(rule_id: str | None, markdown: bool) -> None:
    """List the validator's rules, or explain one."""
    from skillbank.validator import rule_docs

    if markdown:
        click.echo(rule_docs.reference())
    else:
        click.echo(rule_docs.explain(rule_id) if rule_id else rule_docs.listing())
