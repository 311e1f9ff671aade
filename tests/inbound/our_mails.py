"""One real mail of each kind, made by the real club, with an answer that a player might give."""

from tests.conversation.club import play


def table(club, game="twixt", options="-size=12"):
    host, guest = club.game(game, options)
    play((host, guest), "c3 e5")
    return host, guest


def _answer_to(text):
    return lambda club: table(club)[0].reply(text).unread()[-1]


def _new_mail(text):
    return lambda club: table(club)[0].write(text).unread()[-1]


def _from_opponent(text):
    def make(club):
        host, guest = table(club)
        play((host, guest), "d7")
        guest.reply(text)
        return host.unread()[-1]

    return make


def _question(club):
    return club.person("host").write("twixt challenge guest@example.org").expect("confirm")


def _after_challenge(name):
    def make(club):
        reader = club.person(name)
        club.person("host").reply("yes", to=_question(club))
        return reader.unread()[-1]

    return make


def _reminder(club):
    host, _ = table(club)
    club.wait(11.5)
    return host.read("reminder")


KINDS = {
    "first board": (lambda club: club.game("twixt", "")[0].last, "h8"),
    "board": (lambda club: table(club)[0].last, "h8"),
    "hex board": (lambda club: table(club, "hex", "")[0].last, "h8"),
    "board with a message": (_from_opponent("f9\nNice one.\nBye now"), "h8"),
    "message": (_from_opponent("I must think.\nHard to say."), "h8"),
    "draw offer": (_from_opponent("f9\ndraw"), "yes"),
    "result": (_from_opponent("resign"), "rematch"),
    "reminder": (_reminder, "h8"),
    "confirm": (_question, "yes"),
    "doubt": (_answer_to("h8 good luck"), "yes"),
    "choice": (_answer_to("h8\ng7"), "h8"),
    "preview": (_answer_to("preview g7"), "yes"),
    "invite": (_after_challenge("guest"), "accept"),
    "invitation sent": (_after_challenge("host"), "decline"),
    "error": (_answer_to("c3"), "h8"),
    "no move": (_answer_to("Hello there"), "h8"),
    "board help": (_answer_to("help"), "h8"),
    "help": (_new_mail("help"), "help hex"),
    "commands": (_new_mail("help commands"), "help hex"),
    "rules": (_new_mail("help twixt"), "help hex"),
    "pbmserv": (_new_mail("help pbmserv"), "help hex"),
    "list": (_answer_to("list"), "help hex"),
    "no command": (_new_mail("Hello there"), "help hex"),
}
