"""Transfer encodings, charsets and encoded words, rightly or wrongly declared."""

import binascii
import codecs
import re
from encodings import normalize_encoding
from encodings.aliases import aliases

# Mail programs use a charset's label for its Windows superset, and some labels of their own.
_CODECS = {codec: codec for codec in (*aliases.values(), "koi8_u", "cp874")} | {
    "latin_1": "cp1252",
    "iso8859_1": "cp1252",
    "iso8859_9": "cp1254",
    "iso_8859_8_i": "iso8859_8",
    "windows_874": "cp874",
    "tis_620": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "x_gbk": "gb18030",
    "big5": "cp950",
    "euc_kr": "cp949",
    "shift_jis": "cp932",
    "x_sjis": "cp932",
    "windows_31j": "cp932",
    "iso2022_jp": "iso2022_jp_ext",
}
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf_32"),
    (codecs.BOM_UTF32_BE, "utf_32"),
    (codecs.BOM_UTF16_LE, "utf_16"),
    (codecs.BOM_UTF16_BE, "utf_16"),
)
_ONE_BYTE = ("cp125", "cp874", "iso8859")
_SEVEN_BIT = ("iso2022", "utf_7", "hz")
_BASE64_LETTERS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_NOT_BASE64 = bytes(set(range(256)) - set(_BASE64_LETTERS))
_BASE64_TEXT = re.compile(rb"[A-Za-z0-9+/=\s]*")
_READABLE = re.compile(rb"[ -~\r\n]+")
# UTF-8, a line end, or a soft break where encoders put it.
_QUOTED_PRINTABLE = re.compile(
    rb"=(?:[C-F][\dA-F]=[89AB][\dA-F]|0D=0A|(?=\r?\n)(?<=[^\n]{72}[^=\n]=)(?<![^\n]{78}))"
)
_BARE_OPTION = re.compile(rb" -[a-z]{2,12}=(?!20|09)\d\d")
_PADDED_SOFT_BREAK = re.compile(rb"=[ \t]{1,80}(?=\r?\n)")
_ENCODED_WORD = re.compile(r"=\?([\w.:*-]{1,40})\?([bq])\?([^?]*)\?=(?:\s+(?==\?))?", re.I)
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e"
    r"\u2060-\u206f\ud800-\udfff\ufeff\ufff9-\ufffc\ufffe\uffff]"
)
_ODD_SPACE = re.compile(r"[^\S ]")


def clean(text: str) -> str:
    """One line, without control or zero-width characters, and with plain spaces only."""
    if not (text.isascii() and text.isprintable()):
        text = _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))
    return text.strip()


def undo_transfer_encoding(data: bytes, label: str) -> bytes:
    """Decode by the label, unless the data plainly shows that the label is wrong."""
    if "base64" in label:
        return _from_base64(data)
    if "quoted" in label or _QUOTED_PRINTABLE.search(data, 0, 4000):
        if _BARE_OPTION.search(data, 0, 1000) and b"=3D" not in data:
            return data
        return binascii.a2b_qp(_PADDED_SOFT_BREAK.sub(b"=", data, count=10_000))
    if 8 <= len(data) < 100_000 and _BASE64_TEXT.fullmatch(data):
        decoded = _from_base64(data)
        return decoded if _READABLE.fullmatch(decoded[:8]) and b"\n" in decoded else data
    return data


def _from_base64(data: bytes) -> bytes:
    """Text that is only labelled base64 stays as it is; a footer added behind it is dropped."""
    first = data[:200].lstrip().partition(b"\n")[0].rstrip()
    if not _BASE64_TEXT.fullmatch(first) or b" " in first or (len(first) < 20 and len(first) % 4):
        return data
    encoded = _BASE64_TEXT.match(data)
    pieces = data[: encoded.end() if encoded else 0].split(b"=", 1000)
    decoded = b"".join(_pad_and_decode(piece) for piece in pieces)
    # `swap` and `draw` are valid base64 too.
    return data if len(first) == 4 and first.isalpha() and not decoded.isascii() else decoded


def _pad_and_decode(piece: bytes) -> bytes:
    letters = piece.translate(None, _NOT_BASE64)
    return binascii.a2b_base64((letters[:-1] if len(letters) % 4 == 1 else letters) + b"==")


def decode_bytes(data: bytes, charset: str = "") -> str:
    """Believe the bytes before their label: few texts are valid UTF-8 by chance."""
    if wide := wide_codec(data):
        return data.decode(wide, "replace")
    codec = _codec(charset) if charset else ""
    if b"\x1b$B" in data:
        codec = _CODECS["iso2022_jp"]
    if not (codec.startswith(_SEVEN_BIT) and data.isascii()):
        try:
            return data.decode()
        except UnicodeDecodeError:
            if codec in ("", "ascii") or codec.startswith(_SEVEN_BIT):
                codec = "cp1252"
    if codec == "utf_8" and data.decode("utf_8", "ignore").isascii():
        codec = "cp1252"
    if codec.startswith(("utf_16", "utf_32")) and len(data) % 2:
        codec = "cp1252"
    try:
        if codec.startswith(_ONE_BYTE):  # a table is far quicker than "replace" on garbage
            return data.decode("latin_1").translate(bytes(range(256)).decode(codec, "replace"))
        return data.decode(codec, "replace")
    except (LookupError, UnicodeError, RuntimeError):
        return data.decode("cp1252", "replace")


def wide_codec(data: bytes) -> str | None:
    """UTF-16 or UTF-32, known by its byte order mark or by where its zero bytes lie."""
    if data[:1] in (b"\xff", b"\xfe", b"\0"):
        for mark, codec in _BYTE_ORDER_MARKS:
            if data.startswith(mark):
                return codec
    sample = data[:400]
    if 0 not in sample:
        return None
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if abs(even - odd) < max(2, len(sample) // 4):
        return None
    return "utf_16_be" if even > odd else "utf_16_le"


def _codec(charset: str) -> str:
    # Only known names reach Python's registry, which remembers every name it is asked for.
    name = normalize_encoding(charset[:40].lower())
    return _CODECS.get(aliases.get(name, name), "")


def decode_words(value: str) -> str:
    """A header's text with its encoded words (RFC 2047) decoded, as one clean line."""
    if "=?" in value:
        value = _ENCODED_WORD.sub(_decode_word, value)
    return " ".join(clean(value).split())


def _decode_word(word: re.Match[str]) -> str:
    charset, method, text = word.groups()
    data = text.encode()
    data = _pad_and_decode(data) if method in "bB" else binascii.a2b_qp(data, header=True)
    return decode_bytes(data, charset.partition("*")[0])
