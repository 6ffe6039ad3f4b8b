import click


@click.command("review")
def review_command() -> None:
    """Read what is pending, and decide."""
    raise click.UsageError("review is not written yet.")
