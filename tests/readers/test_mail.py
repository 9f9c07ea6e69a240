import gzip
from email.message import EmailMessage

import pytest

from kbpop.plugin import KbpopError, Notice

OWN, QUOTED = "I joined Halden Press in Tromsø.", "Okafor left Orme Mills."


def message(body=OWN, subject="Re: News", **options):
    mail = EmailMessage()
    mail["From"], mail["Date"] = "Zoë Reis <zoe@example.org>", "Sat, 04 May 2019 23:30:00 -0700"
    mail["Subject"] = subject
    mail.set_content(body, **options)
    return mail


@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1"])
@pytest.mark.parametrize("cte", ["8bit", "base64", "quoted-printable"])
def test_sender_and_date_are_kept(read, charset, cte):
    (document,) = read("a.eml", message(subject="New job", charset=charset, cte=cte).as_bytes())
    assert document.text == f"New job\n\n{OWN}"
    assert (document.title, document.author, document.date) == ("New job", "Zoë Reis", "2019-05-04")


@pytest.mark.parametrize(
    "body",
    [
        f"{OWN}\n\nOn Fri, 3 May 2019 at 10:00, Jan Roy <jan@example.org>\nwrote:\n> {QUOTED}\n>> {QUOTED}",
        f"Jan Roy wrote:\n> {QUOTED}\n{OWN}\n> {QUOTED}",
        f"{OWN}\nOn 3 May 2019 10:00, Jan Roy wrote:\n{QUOTED}",
        f"{OWN}\n-----Original Message-----\nFrom: Jan Roy\n\n{QUOTED}",
        f"{OWN}\n________________\nFrom: Jan Roy\nSent: Friday, May 3, 2019\nTo: Zoë Reis\n\n{QUOTED}",
        f"<p>{OWN}<div class=gmail_quote>On 3 May, Jan wrote:"
        f"<blockquote class=gmail_quote>{QUOTED}</blockquote>",
        f"<p>{OWN}<hr><div><b>From:</b> Jan Roy<br><b>Sent:</b> 3 May 2019</div><p>{QUOTED}",
    ],
)
def test_quoted_replies_are_not_read(blocks, body):
    assert blocks("a.eml", message(body, subtype="html" if body[0] == "<" else "plain").as_bytes()) == [OWN]


def test_a_forwarded_message_has_its_own_sender_and_date(read):
    headers = (
        "From: Roy, Jan <jan@example.org>\nDate: Fri, May 3, 2019 at 9:00 AM\nSubject: Re: Orme\nTo: Zoë"
    )
    body = f"{OWN}\n\n---------- Forwarded message ---------\n{headers}\n\n{QUOTED}"
    documents = read("a.eml", message(body, "Fwd: Orme").as_bytes())
    assert [(d.text, d.author, d.date) for d in documents] == [
        *((OWN, "Zoë Reis", "2019-05-04"), (QUOTED, "Jan Roy", "2019-05-03"))
    ]


def test_alternatives_are_read_once_and_attachments_are_named(read):
    mail = message()
    mail.add_alternative(f"<p>{OWN}", subtype="html")
    mail.add_attachment(message(QUOTED))
    mail.add_attachment(b"%PDF", maintype="application", subtype="pdf", filename="cv.pdf")
    first, attached, notice = read("a.eml", mail.as_bytes())
    assert (first.text, attached.text, attached.record) == (OWN, QUOTED, "attachment 1")
    assert isinstance(notice, Notice) and "cv.pdf" in str(notice)


def test_flowed_lines_are_joined(blocks):
    mail = message("Okafor left Or \nme Mills.", params={"format": "flowed", "delsp": "yes"})
    assert blocks("a.eml", mail.as_bytes()) == [QUOTED]


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_mailbox_gives_each_message_and_names_a_bad_one(read, line_end):
    first = message(">From Oslo, Okafor moved to Faro.\n\nFrom there he left.")
    first["Message-ID"] = "<1@example.org>"
    parts = [first.as_bytes(), b"no headers", message().as_bytes()]
    box = b"".join(b"From zoe@example.org Sat May  4 10:00:00 2019\n" + part + b"\n\n" for part in parts)
    one, error, other = read("a.mbox.gz", gzip.compress(box.replace(b"\n", line_end)))
    assert (one.record, one.text) == (
        "1@example.org",
        "From Oslo, Okafor moved to Faro.\n\nFrom there he left.",
    )
    assert type(error) is KbpopError and "message 2: it is not an e-mail" in str(error)
    assert (other.record, other.text) == ("message 3", OWN)


def test_malformed_headers_do_no_harm(read):
    (document,) = read("a.eml", f"From: <@\nDate: soon\nSubject: =?x?q?Re:?=\n\n{OWN}")
    assert (document.text, document.date) == (OWN, "")
