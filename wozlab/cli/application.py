"""The application that the command modules add to."""

from typer import Typer

app = Typer(
    help="From a Wizard-of-Oz study to a learned dialogue policy. Start with `wozlab demo`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
