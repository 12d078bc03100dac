import pytest

from quizgen.support.errors import QuizgenError
from quizgen.support.text import decode_text

NAMES = {  # invented
    "cp1252": "Élodie Lefèvre\nFrançois Bézier\nHélène Côté\nJérôme Noël\nAnaïs Mérimée\n",
    "cp1250": "Łukasz Wiśniewski\nMałgorzata Dąbrowska\nPaweł Żółtowski\nJędrzej Woźniak\n",
    "cp1251": "Анна Смирнова\nИван Кузнецов\nМария Попова\nДмитрий Соколов\n",
    "cp932": "佐藤 さくら\n鈴木 ひろし\n高橋 ゆうこ\n田中 けんた\n",
}


@pytest.mark.parametrize(("encoding", "text"), NAMES.items(), ids=NAMES)
def test_an_old_encoding_is_detected_and_not_trusted(encoding, text):
    decoded = decode_text(text.encode(encoding), "roster.csv")
    assert (decoded.text, decoded.is_unicode) == (text, False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("last", ["Ann", "佐藤"])
def test_unicode_is_read_exactly_however_late_its_first_letter_comes(encoding, last):
    text = "1,Ann Lee\n" * 30_000 + last
    decoded = decode_text(text.encode(encoding), "roster.csv")
    assert decoded.text == text
    assert decoded.is_unicode


def test_a_given_encoding_is_obeyed():
    assert decode_text(NAMES["cp1251"].encode("cp1251")[:4], "x", "cp1252") == ("Àííà", "cp1252")
    assert decode_text("Zoë".encode("utf-8-sig"), "x", "utf-8").text == "Zoë"


@pytest.mark.parametrize(
    ("encoding", "message"),
    [("utf-8", "not valid utf-8"), ("klingon", "no text encoding"), ("base64", "no text encoding")],
)
def test_a_wrong_encoding_is_explained(encoding, message):
    with pytest.raises(QuizgenError, match=rf"roster\.csv: .*{message}"):
        decode_text("Zoë Lee".encode("cp1252"), "roster.csv", encoding)
