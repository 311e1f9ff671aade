"""Why a command was not carried out."""


class Refusal(Exception):
    """Like any news, it names its wording and gives the facts for that.

    `Refusal("play.notes_full", limit=3)` is `notes_full` in mail_templates/refusals/play.j2.
    """

    def __init__(self, name: str, /, *, message_goes_on: bool = False, **facts: object) -> None:
        """The mail's message is held back unless it `goes_on`, as it may give a plan away."""
        self.wording, self.cause = f"refusals/{name}", name.partition(".")[2]
        self.message_goes_on, self.facts = message_goes_on, facts

    def __str__(self) -> str:
        return self.cause
