"""The lines by which mail programs announce a quote, in many languages."""

import re

from pbem.inbound.lines import BodyLine, Role

LONGEST_SIGN = 400

RULE = re.compile(r"[-_=*~—–─━‐+# ]{3,}")

ADDRESS = re.compile(r"[\w.+=-]@[\w-]")
DATE = re.compile(
    r"\d[:：]\d\d\b|\d[./-] ?\d\d?[./-] ?\d\d|\b(?:19|20|25)\d\d ?[年년]"
    r"|\d\d?(?:st|nd|rd|th)?[.,]? (?:[^\W\d]{1,12}[.,]{0,2} ){0,3}(?:19|20)\d\d\b"
)
_WROTE = (
    r"wrote|writes|said|quoting|schrieb|zitat von|a écrit|escribi[oó]|escreveu|ha scritto|schreef"
    r"|geschreven|skrev|skrifaði|kirjoitti|kirjutas|napisał\w?|pisze|nap[ií]sal\w?|írta|a scris"
    r"|yazdı|έγραψε|написал\w?|написав|написа|пишет|пише|rašė|rakstīja|va escriure|menulis"
    r"|đã viết|כתב\w?|كتب\w?|نوشت|लिखा"
)
WROTE = re.compile(
    rf"\b(?:{_WROTE})(?!\w)|写道|寫道|のメール|書きました|작성|เขียนว่า", re.IGNORECASE
)
ENDS_AS_ATTRIBUTION = re.compile(rf"(?:[:：]|(?:{_WROTE})[ .…-]{{0,12}})$")  # in lower case
_OPENERS = "On|Am|Le|El|Il giorno|Il|Em|No dia|Op|Den|Dne|Dňa|W dniu|Dnia|På|Pe|În|Στις|Vào|Pada"
OPENER = re.compile(
    rf"(?:-+ ?)?(?:(?:{_OPENERS}|At|在|في|בתאריך) |(?:[^\W\d]{{2,10}}[.,]{{0,2}} ){{0,2}}\d)"
)
WEEKDAY = re.compile(rf"(?:{_OPENERS}) \w{{2,10}}\.?, \w+\.? \w")
# Novell GroupWise; it looks like a quoted line, but the quote that follows has no marks.
GROUPWISE = re.compile(r">>> .{1,200}\d:\d\d.{0,12} >>>$")

_OLDER_MAIL = (
    r"original (?:message|e-?mail|mail|nachricht|besked)|original-nachricht|originalnachricht"
    r"|forwarded (?:message|by|mail)|reply message|ursprüngliche nachricht"
    r"|weitergeleitete nachricht|(?:message|mail|e-mail) (?:d['’]origine|original|transféré)"
    r"|mensaje (?:original|reenviado)|mensagem (?:original|encaminhada)"
    r"|messaggio (?:originale|inoltrato)|missatge original"
    r"|(?:oorspronkelijk|origineel|doorgestuurd) bericht"
    r"|(?:ursprungligt|vidarebefordrat) meddelande|oprindelig meddelelse|opprinnelig melding"
    r"|alkuperäinen viesti|oryginalna wiadomość|wiadomość oryginalna|původní (?:zpráva|e-?mail)"
    r"|eredeti üzenet|orijinal mesaj|özgün ileti|(?:исходное|пересылаемое|пересланное) сообщение"
    r"|αρχικό μήνυμα|原始邮件|原始郵件|回复的原邮件|转发的?邮件|元のメッセージ|転送メッセージ"
    r"|원본 메시지|원본 메일|הודעה מקורית|الرسالة الأصلية"
)
_DASHES = "[-_=—–‐]"
SEPARATOR = re.compile(
    rf"{_DASHES}{{2,40}} ?(?:{_OLDER_MAIL})|(?:{_OLDER_MAIL}) ?:?$|begin forwarded message"
    rf"|{_DASHES}{{3,40}}[^\d@]{{3,60}}{_DASHES}{{3}} ?\w[\w ]{{0,20}}[:：].{{1,100}}@"
    r"|anfang der weitergeleiteten nachricht|début du message (?:transféré|réexpédié)"
    r"|inicio del mensaje reenviado|inizio messaggio inoltrato|begin doorgestuurd bericht",
    re.IGNORECASE,
)
TITLED_RULE = re.compile(rf"{_DASHES}{{3,40}}[^\d]{{3,60}}{_DASHES}{{3}}$")

FIELD = re.compile(r"\*?([^\W\d][^\d:：*@<>]{0,24}?) ?\*?[:：](?!//)")
FROM_LABELS = frozenset(
    {"from", "von", "de", "da", "van", "från", "fra", "frá", "od", "от", "от кого", "від", "kimden"}
    | {"lähettäjä", "saatja", "feladó", "de la", "από", "nuo", "dari", "từ", "מאת", "من", "จาก"}
    | {"发件人", "寄件者", "寄件人", "差出人", "送信者", "보낸 사람", "보낸사람", "expéditeur"}
)
OTHER_LABELS = frozenset(
    {"sent", "date", "to", "cc", "subject", "reply-to", "reply to", "gesendet", "datum", "an"}
    | {"betreff", "envoyé", "envoyé le", "à", "objet", "sujet", "enviado", "enviado el", "fecha"}
    | {"enviada", "enviada em", "para", "asunto", "assunto", "inviato", "data", "a", "oggetto"}
    | {"verzonden", "aan", "onderwerp", "skickat", "till", "ämne", "sendt", "dato", "til", "emne"}
    | {"lähetetty", "aihe", "wysłano", "do", "temat", "odesláno", "komu", "předmět", "tárgy"}
    | {
        "отправлено",
        "дата",
        "кому",
        "тема",
        "konu",
        "θέμα",
        "נושא",
        "الموضوع",
        "发送时间",
        "收件人",
    }
    | {"主题", "主旨", "日期", "送信日時", "宛先", "件名", "보낸 날짜", "받는 사람", "제목"}
)

_GLUED = re.compile(
    rf"(?<=[^-_=—–‐])(?=(?i:{_DASHES}{{2,40}} ?(?:{_OLDER_MAIL})))"
    rf"|(?<=[^-_\s])\s?(?=_{{10}}|(?:From|Von|De) ?: [^@]{{1,80}}@.{{0,150}}\w ?: )"
    rf"|(?<=[^-\s])\s?(?=(?:{_OPENERS}) (?:[^\W\d]{{2,10}}[.,]{{0,2}} ){{0,2}}\d"
    rf"[^@]{{0,40}}\d[:.h]\d\d.{{0,200}}(?:@|{_WROTE}))"
)
_ATTRIBUTION_THEN_QUOTE = re.compile(rf"@[^@]{{1,100}}?(?:{_WROTE}) ?:(?=.)")


def split_joined_line(line: BodyLine) -> list[BodyLine]:
    """Split a line in which a phone has run new text, attribution and quote together."""
    text = line.text
    if line.role is not Role.NEW or len(text) < 20:
        return [line]
    if not (":" in text or "--" in text or "@" in text or "__" in text):
        return [line]
    cuts = [0]
    if not (text.startswith("---") or (OPENER.match(text) and DATE.search(text, 0, 50))):
        cuts += [glued.start()] if (glued := _GLUED.search(text, 0, LONGEST_SIGN * 5)) else []
    ending = _ATTRIBUTION_THEN_QUOTE.search(text, cuts[-1], cuts[-1] + LONGEST_SIGN)
    if ending and DATE.search(text, cuts[-1], ending.start()):
        cuts.append(ending.end())
    return [BodyLine(text[a:b].strip()) for a, b in zip(cuts, [*cuts[1:], len(text)], strict=True)]
