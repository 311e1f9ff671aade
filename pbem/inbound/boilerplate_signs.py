"""The wording of signatures, legal footers and gateway banners, in many languages."""

import re

SIGNATURE_MARK = re.compile(r"--|- --|__|[—–]{1,2}|-----BEGIN PGP SIGNATURE-----")
ARMOUR = re.compile(r"-----BEGIN PGP SIGNED MESSAGE-----|Hash: (?:SHA|MD|RIPEMD)[\w, ]+")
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
    rf"(?:(?<![^\W\d])|(?-i:(?<=[a-z])(?=[A-Z])))[-–—(\[]{{0,2}} ?(?:"
    rf"(?:{_SENT_FROM})[^,.;!?]{{0,40}}?(?:, )?(?:{_DEVICES})[^,;!?]{{0,60}}?"
    r"|outlook (?:für|voor) (?:ios|android)(?: \w+)?"
    r"|(?:iphone|ipad|android)(?:から送信|에서 보냄|['’]\w+ gönderildi|-ról küldve)"
    r")[.)\]]?(?:[,.;-] ?(?:please|sorry|excuse|bitte)\b.{0,80})?$",
    re.IGNORECASE,
)
PHONE_SIGNATURE_HINT = re.compile(f"{_SENT_FROM}|outlook|iphone|ipad|android")
"""In lower case. Many times faster to search for than the signature itself."""
LINK = re.compile(r" ?[<(]https?://[^\s<>()]{1,1000}[>)]")
PHONE_SIGNATURE_ALONE = re.compile(r"sent from my [^,.;!?]{1,40}\.?$", re.IGNORECASE)

SIGN_OFF = re.compile(
    r"(?:(?:with )?(?:best|kind|kindest|warm|warmest) (?:regards|wishes)|regards|rgds|cheers"
    r"|(?:yours )?(?:sincerely|faithfully|truly)|all the best|best(?=,)|(?:many )?thanks(?=,)"
    r"|thank you(?=,)|thanks (?:and|&) regards|(?:mit )?(?:\w+ )?gr[uü](?:ß|ss)(?:en?)?|mfg"
    r"|(?:bien )?cordialement|(?:un )?saludos?(?: cordiales)?|atentamente|atenciosamente"
    r"|(?:cordiali|distinti) saluti|(?:met )?vriendelijke groet(?:en)?|med vänliga? hälsning(?:ar)?"
    r"|med venn?lig hilsen|mvh|pozdrawiam|s pozdravem|с уважением)[,.!]?",
    re.IGNORECASE,
)
CONTACT_DETAILS = re.compile(r"(?:\d[ ()./-]{0,2}){9}|\bwww\.|^e-?mail ?:", re.IGNORECASE)

_THIS_MAIL = (
    r"(?:this|the information|the contents?|diese|ce|cet|este|esta|el presente|questo|questa|dit"
    r"|deze|detta|denne|данное|это)\b.{0,60}?(?:e-?mail|message|communication|transmission"
    r"|nachricht|courriel|mensaje|correo|mensagem|messaggio|bericht|meddelande|сообщение|письмо)"
)
NOTICE = re.compile(
    r"\W{0,12}(?:"
    # Legal footers, and those of virus scanners.
    r"(?:confidentiality|legal|privacy) (?:notice|note|statement|disclaimer|warning)"
    r"|(?:e-?mail )?disclaimer\W{0,12}$|haftungsausschluss|aviso (?:legal|de confidencialidad)"
    rf"|(?:[\w ]{{1,20}}: )?{_THIS_MAIL}.{{0,160}}?(?:confiden[tcz]|privileged|vertraulich"
    r"|vertrouwelijk|riservat|konfiden|конфиденц|intended (?:solely|only|for the)|vir[uei][sn])"
    r"|if you (?:are not the intended|(?:have )?received this \S+ in error)"
    r"|(?:please )?(?:consider the environment|think before (?:you )?print)"
    r"|virus-free\.|no virus found in|(?:sitz der gesellschaft|registered (?:office|in england))"
    # Warnings that the mail came from outside.
    r"|(?:caution|warning|attention|achtung|vorsicht|notice|alert|atención|attenzione|let op)\b"
    r".{0,100}?(?:\bextern|from outside"
    r"|outside (?:of )?(?:\w+ )?(?:organi|compan|network|domain)|au(?:ß|ss)erhalb|extérieur"
    r"|estern|buiten)|extern(?:al|e)?(?: (?:e-?mail|sender|message))?\s?(?:[-:!\]*.]|$)"
    rf"|{_THIS_MAIL}.{{0,60}}?(?:(?:an? |einem )extern|from outside"
    rf"|outside (?:of )?(?:\w+ )?(?:organi|compan|network|domain)"
    r"|au(?:ß|ss)erhalb|extérieur)"
    r"|(?:you|some people who received this message) don['’]t often get e-?mail from"
    r"|sie erhalten nicht (?:oft|häufig) (?:eine )?e-mails? von|vous n.{0,12} pas souvent d"
    r"|do not (?:click|open)\b.{0,30}(?:links|attachments)"
    r")",
    re.IGNORECASE,
)
NOTICE_WORDS = re.compile(
    r"\b(?:click|attachments?|sender|recipients?|phishing|suspicious|organi[sz]ation|prohibited"
    r"|unauthori[sz]ed|confidential|anhänge|absender|empfänger|expéditeur|destinata[ir]\w+)\b",
    re.IGNORECASE,
)
# Proofpoint puts a preview of the text above its banner, and these words around the banner.
BANNER_END = "ZjQcmQRYFpfptBannerEnd"
