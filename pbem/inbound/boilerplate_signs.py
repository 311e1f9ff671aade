"""The wording of signatures, legal footers and gateway banners, in many languages."""

import re

SIGNATURE_MARK = re.compile(r"(?:- )?--|[*_]+-- ?[*_]+|-----BEGIN PGP SIGNATURE-----")
ARMOUR = re.compile(r"-----BEGIN PGP SIGNED MESSAGE-----|Hash: (?:SHA|MD|RIPEMD)[\w, ]+")
REACTION = re.compile(
    r"(?=.*(?::|Gmail)$)"  # A look at the end rules out most lines, many times faster.
    r"(?:(?P<emoji>\[\w{2,12}\]) +)?[^,.!?]{0,40}(?:, )?[^,!?]{1,60}"
    r"(?: reacted (?:to your message:|via Gmail)|(?(emoji):|(?!)))"
)
PICTURE = re.compile(
    r"\[(?:cid:|image:|inline image)[^\[\]]{0,300}\]|<[\w .-]{1,60}\.(?:png|jpe?g)>"
)

_DEVICES = (
    r"i-?phone|ipad|ipod|android|galaxy|samsung|blackberry|huawei|xperia|pixel|xiaomi|nokia|htc"
    r"|outlook|yahoo|aol|gmail|gmx|web\.de|mail\.ru|proton|tuta|windows|thunderbird|k-9|\w*mail\b"
    r"|\w*phone|mobil|m[oó]vil|celular|cell|tablet|t[eé]l[eé][fp]|handy|device|typeapp|spark"
    r"|superhuman|boxer|nine|sparrow|verizon|t-mobile|почт|телефон|смартфон|手机|手機|邮箱"
)
_SENT_FROM = (
    r"sent (?:from|via|with|using)|get(?= outlook| bluemail| typeapp)|von meinem"
    r"|gesendet (?:von|mit)|diese nachricht wurde von meinem|envoyé (?:de|depuis|à partir|avec)"
    r"|(?:obtenir|télécharge[rz])(?= outlook)|enviado (?:desde|de|do|a partir|con|via|pelo)"
    r"|(?:obtener|obter o|baixe o|scarica|ottieni|hämta|hent|hanki|pobierz|získat)(?= outlook)"
    r"|inviato (?:da|dal|con)|enviat des|(?:verstuurd|verzonden) (?:vanaf|vanuit|met|via)"
    r"|skickat från|sendt fra|lähetetty|wysłan[eo] z|odesl[aá]n[oé] z|trimis de pe|poslano s"
    r"|отправлено (?:с|из)|надіслано з|изпратено от|στάλθηκε από|dikirim dari|(?:được|đã) gửi từ"
    r"|נשלח מה?|أُ?رسلت? من|ส่งจาก|发自|來自|来自|获取|從我的|从我的|나의"
)
PHONE_SIGNATURE = re.compile(
    rf"(?:(?<![^\W\d])|(?-i:(?<=[a-z])(?=[A-Z])))[-–—(\[]{{0,4}} ?(?:"
    rf"(?:{_SENT_FROM})[^,.;!?]{{0,40}}?(?:, )?(?:{_DEVICES})[^,;!?]{{0,60}}?"
    r"(?:, an? [^,;!?]{1,40}(?:phone|device|tablet))?"
    r"|outlook (?:für|voor) (?:ios|android)(?: \w+)?"
    r"|(?:iphone|ipad|android)(?:から送信|에서 보냄|['’]\w+ gönderildi|-ról küldve)"
    r")[.)\]]?(?:[,.;-] ?(?:please|sorry|excuse|bitte)\b.{0,80})?$",
    re.IGNORECASE,
)
PHONE_SIGNATURE_HINT = re.compile(f"{_SENT_FROM}|outlook|iphone|ipad|android")
"""In lower case. Many times faster to search for than the signature itself."""
LINK = re.compile(r" ?[<(]https?://[^\s<>()]{1,1000}[>)]")

NAME = re.compile(r"(?:-+ ?)?\*?(?:[^\W\da-z][^\s\d:]{0,24} ?){1,4}(?:[,|] .{1,60})?")
CONTACT_LINE = re.compile(
    r"(?i)(?:[^|]{1,40}\|)?(?:[\W_]*(?:[^\W\d]{1,10}[.:]{0,2} ?){0,2}"
    r"(?:\+?(?:[ ()./-]{0,2}\d){7,15}+|[\w.+-]++@[\w.-]++|www\.\S++)){1,3}\W*"
)
OWN_WORDS = re.compile(
    r"(?:^| )[a-z']+ [a-z']+ [a-z']+\b|[!?]$|\w{2}(?<!Ltd|Inc| St| Rd| Co)\.$|^(?:[iI]f|P\.?S)\b"
)

_THIS_MAIL = (
    r"(?:this|the information|the contents?|diese|ce|cet|este|esta|el presente|questo|questa|dit"
    r"|deze|detta|denne|данное|это)\b.{0,60}?(?:e-?mail|message|communication|transmission"
    r"|nachricht|courriel|mensaje|correo|mensagem|messaggio|bericht|meddelande|сообщение|письмо)"
)
FOOTER = re.compile(
    r"(?i)(?:__|[—–]{1,2}|sent from my [^,.;!?]{1,40}\.?)$|\W{0,12}(?:"
    r"(?:confidentiality|legal|privacy) (?:notice|statement|disclaimer)|disclaimer\W{0,12}$"
    rf"|(?:[\w ]{{1,20}}: )?{_THIS_MAIL}.{{0,160}}?(?:confiden[tc]ia|confidentiel|privileged"
    r"|vertraulich|vertrouwelijk|riservat|konfiden|конфиденц|intended (?:solely|only))"
    r"|if you (?:are not the intended|(?:have )?received this \S+ in error))"
)
_OUTSIDE = (
    r"(?:\bextern|outside (?:of )?(?:\w+ )?(?:organi|compan|network|domain)|au(?:ß|ss)erhalb"
    r"|extérieur|estern|buiten)"
)
BANNER = re.compile(
    r"(?i)\W{0,12}(?:"
    rf"(?:caution|warning|attention|achtung|vorsicht|atención|attenzione|let op)\W+{_THIS_MAIL}"
    rf".{{0,60}}?{_OUTSIDE}|{_THIS_MAIL} (?:originated|came|was sent|is) from .{{0,9}}{_OUTSIDE}"
    r"|(?:\w+: )?extern(?:al|e)?(?: (?:e-?mail|sender|message)\s?[-:!\]*.]|(?: \w+)?\W*$)"
    r"|(?:you|some people who received this message) don['’]t often get e-?mail from"
    r"|sie erhalten nicht (?:oft|häufig) (?:eine )?e-mails? von|vous n.{0,12} pas souvent d"
    r"|do not (?:click|open)\b.{0,30}(?:links|attachments))"
)
SCANNER = re.compile(
    r"(?i)\W{0,12}(?:vir(?:us-?free|enfrei)\.\s?www\.|no virus found in this"
    rf"|{_THIS_MAIL} (?:has been|was) (?:checked|scanned) for viruses)"
)
BRACKETED_LINK = re.compile(r"<(?:https?://|#)\S+>")
NOTICE_WORDS = re.compile(
    r"\b(?:click|attachments?|sender|recipients?|phishing|suspicious|organi[sz]ation|prohibited"
    r"|unauthori[sz]ed|confidential|anhänge|absender|empfänger|expéditeur|destinata[ir]\w+)\b",
    re.IGNORECASE,
)
# Proofpoint puts a preview of the text above its banner, and these words around the banner.
BANNER_END = "ZjQcmQRYFpfptBannerEnd"
