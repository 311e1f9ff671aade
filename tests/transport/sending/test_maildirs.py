import mailbox

import pytest

from pbem.transport.sending.maildirs import Maildir


@pytest.mark.parametrize(
    "address",
    ["../../x@y", "/etc/x@y", "..", "a\0b@y", '"a b"@y', "用户@例子.广告", "é" * 200 + "@y"],
)
def test_any_address_gets_one_folder_inside_the_data(tmp_path, address):
    Maildir.of(address, tmp_path).add(b"Subject: hello\r\n\r\n")
    (folder,) = (tmp_path / "mail").iterdir()
    assert [mail["Subject"] for mail in mailbox.Maildir(folder, create=False)] == ["hello"]


def test_files_keep_their_order_once_a_mail_program_has_moved_them(tmp_path):
    for number, address in enumerate(("a@x", "A@x", "a@X")):
        Maildir.of(address, tmp_path).add(b"%d" % number)
    box = Maildir.of("a@x", tmp_path)
    first = box.files()[0]
    first.rename(box.folder / "cur" / f"{first.name}:2,S")
    assert [file.read_bytes() for file in box.files()] == [b"0", b"1", b"2"]
