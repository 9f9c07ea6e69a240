import pytest

from kbpop.plugin import Notice, Skipped

FRENCH = "Mara Voss est née à Lyon en 1921. Elle a étudié la peinture à Paris, où elle a rencontré son mari."


@pytest.mark.parametrize(
    "text",
    [
        "Voss died.",
        "Ludwig Mies van der Rohe met José de la Cruz y Ortega de los Ríos.",
        "Jean de la Fontaine married Marie Héricart de la Ferté in Château-Thierry.",
        "毛泽东 married 江青 in 延安.",
        "Лев Толстой (Russian: Лев Николаевич Толстой, граф и русский писатель) wrote Воскресение.",
        "Proust wrote À la recherche du temps perdu.",
        "Camus wrote “Il faut imaginer que tout est bien et que nous sommes heureux”.",
        "Voss directed Tout va bien quand on est jeune in 1962.",
        "Acme buys rival chip maker, plans big job cuts",
        "Ana Reis, João da Silva, Maria das Dores dos Santos, Ola Nordvik, Đặng Thị Ngọc",
        "Tell Amar (Arabic: تل عمار, also تل العمار (help·info) or تلة عمار) is a region in southern Syria.",
        "mara voss works at halden press",
    ],
)
def test_english_is_read(blocks, text):
    assert blocks("a.txt", text) == [text]


@pytest.mark.parametrize(
    "text",
    [
        FRENCH,
        "Mara Voss wurde 1921 in Ulm geboren und ist dort auch gestorben.",
        "Mara Voss nació en Sevilla y estudió pintura en Madrid, donde conoció a su marido.",
        "Mara Voss is een schilder die in Gent werd geboren. Zij was getrouwd met een bakker uit Brugge.",
        "Mara Voss alizaliwa mjini Mombasa na alisoma sanaa katika chuo kikuu cha Nairobi.",
        "Мара Фосс родилась в Москве и училась живописи в Париже.",
        "玛拉·沃斯出生于里昂，后来在巴黎学习绘画。",
        "ولدت مارا فوس في ليون ودرست الرسم في باريس.",
        "Mara Voss\n\nElle est née à Lyon.\n\nElle aime son chien.\n\nIl est mort.",
    ],
)
def test_another_language_is_skipped(read, text):
    (error,) = read("a.txt", text)
    assert isinstance(error, Skipped)
    assert "a.txt" in str(error) and "not in English" in str(error)


@pytest.mark.parametrize(
    "form", [f"{FRENCH}\n\n%s", f"%s {FRENCH} {FRENCH}"], ids=["paragraphs", "sentences"]
)
def test_only_the_english_of_a_bilingual_file_is_read_and_the_rest_is_named(read, form):
    english = "Mara Voss was born in Lyon, and studied painting in Paris."
    document, notice = read("a.txt", form % english)
    assert [document[block] for block in document.blocks] == [english]
    assert isinstance(notice, Notice)
    assert "a.txt: 1 passage is not in English, and not read: 'Mara Voss est née" in str(notice)


def test_one_english_line_does_not_let_short_foreign_ones_in(blocks):
    english = "This page is in the public domain."
    assert blocks("a.txt", f"{FRENCH}\n\n{FRENCH}\n\nVoss épousa Okafor.\n\n{english}") == [english]
