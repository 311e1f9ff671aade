"""The words that are read like commands, but have no handler of their own."""

from pbem.commands.command import CommandSpec, Typos

YES_WORDS = "yes|y|ok|okay|sure|yeah|yep|accept|accepted|agree|agreed|confirm"
NO_WORDS = "no|nope|decline|declined|reject"
EVERYDAY_ANSWERS = {
    "yes",
    "y",
    "ok",
    "okay",
    "sure",
    "yeah",
    "yep",
    "agree",
    "agreed",
    "no",
    "nope",
}
"""Where no question is open, these are just talk."""

YES = CommandSpec("yes", [f"[i] ={YES_WORDS}"], "moves", typos=Typos("yes"), everyday_word=True)
NO = CommandSpec("no", [f"[i] ={NO_WORDS}"], "moves", everyday_word=True)
MULTIPLE = CommandSpec("multiple", ["multiple"], "pbmserv")
"""pbmserv's Subject for a mail with several commands, which means nothing here."""
