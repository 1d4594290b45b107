"""What follows a text's language and script without any model for it."""

import random
import warnings
from dataclasses import replace

import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

import hypotaxis
from hypotaxis import Document, Edu
from hypotaxis.corpora import open_corpus
from hypotaxis.corpora.written import with_attached_punctuation
from hypotaxis.document.language import language_rules
from hypotaxis.model.encoder.subwords import SpecialIds, SubwordEncoder
from hypotaxis.text.languages import other_than_english
from hypotaxis.text.scripts import count_words, counted_words, join_units
from hypotaxis.text.words import find_words
from tests.support import ORCHARD

GERMAN = "Der Apfelwein wird teurer, weil ein später Frost die Blüte getroffen hat."
SPANISH = "La sidra costará más porque una helada dañó las flores de los manzanos."
CLAUSES = [
    "因为昨天下了大雨，",
    "河水涨得很快。",
    "村民说：",
    "“我们的桥不能走了。”",
    "镇上派来一条船，",
    "送孩子们去上学。",
]


def chain(units, **fields):
    text, places = join_units(units)
    arcs = (Edu(*span, n, "elaboration-additional", "satellite", 0) for n, span in enumerate(places[1:]))
    return Document(text, edus=(Edu(*places[0], order=0), *arcs), **fields)


@pytest.mark.parametrize("text", [GERMAN, SPANISH, "".join(CLAUSES), "Сидр подорожает из-за мороза."])
def test_an_english_model_names_the_multilingual_one(parser, text):
    with pytest.warns(hypotaxis.HypotaxisWarning, match="--model multilingual"):
        assert parser.parse(text).language is None


def test_english_of_any_shape_gets_no_warning(parser):
    lists = [
        "Flour, 200 g. Sugar, 50 g. Milk, 1 l. Eggs, 2.",
        "Los Angeles, San Diego, El Paso, Las Vegas",
        "42",
    ]
    assert [other_than_english(text) for text in (ORCHARD, "", *lists)] == [None] * 5
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        parser.parse(Document(ORCHARD, language="de"))
        parser.parse(GERMAN, language="en")


def test_a_pages_language_is_read_stored_and_shown(tmp_path):
    (tmp_path / "a.html").write_text(f'<html lang="de_at"><p>{GERMAN}</p></html>', encoding="utf-8")
    hypotaxis.write(hypotaxis.read(tmp_path / "a.html"), tmp_path / "a.json")
    assert hypotaxis.read(tmp_path / "a.json").language == "de-AT"
    hypotaxis.write(chain(["Ada آمد،", "پس ما ماندیم."], language="fa"), tmp_path / "b.html")
    page = (tmp_path / "b.html").read_text(encoding="utf-8")
    assert '"language":"fa"' in page and '"direction":"rtl"' in page


def test_key_words_leave_out_the_languages_own_function_words(parser):
    threads = parser.parse(" ".join([GERMAN] * 3), language="de").threads
    keywords = {word.lower() for thread in threads for word in thread.keywords}
    assert "apfelwein" in keywords and not keywords & {"der", "wird", "weil", "ein", "die"}


def test_counted_words_cover_any_text_and_are_never_fewer_than_those_between_spaces():
    assert [count_words(text) for text in ("他说：“好。”", "用 Python 写", "ฝนตกหนักมาก", "a b\x1fc")] == [
        3,
        3,
        3,
        3,
    ]
    draw = random.Random(0)
    for _ in range(300):
        text = "".join(draw.choices("雨のー。“”(a1 \n\x1cฝ่้́", k=draw.randrange(12)))
        words = [text[start:end] for start, end in counted_words(text)]
        assert "".join(words) == "".join(text.split()) and count_words(text) == len(words) >= len(
            text.split()
        )


def test_limits_in_words_hold_for_chinese():
    document = chain(CLAUSES * 6)
    for limit in (5, 20):
        chunks = hypotaxis.chunk(document, limit)
        assert "".join(chunk.text for chunk in chunks) == document.text
        assert max(sum(map(str.isalpha, chunk.text)) for chunk in chunks) <= limit
    summary = hypotaxis.summarize(chain(CLAUSES), 30).text
    assert 10 < sum(map(str.isalpha, summary)) <= 30 and " " not in summary


@pytest.mark.parametrize("ending", ["rs3", "rsd", "dis"])
@pytest.mark.parametrize("units", [CLAUSES, ["因为 下雨 ，", "河水 涨 了 。"]])
def test_a_trees_file_adds_no_spaces_to_chinese_and_takes_none_from_its_tokens(units, ending, tmp_path):
    hypotaxis.write(chain(units), tmp_path / f"a.{ending}")
    assert hypotaxis.read(tmp_path / f"a.{ending}").text == (" " if " " in units[0] else "").join(units)


def test_an_unspaced_script_is_cut_into_the_models_subwords():
    pieces = ["<unk>", "▁", "下雨", "的人", "的", "人", "走了", "▁下雨", "。", "说", '"']
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    encoder = SubwordEncoder(tokenizer, SpecialIds(0, 0, 0))
    words = find_words(Document("说“下雨的人走了。”"), language_rules("zh"), 2, cut=encoder.word_starts)
    assert words.forms == ["说", "“", "下雨", "的", "人", "走了", "。", "”"]
    assert "|".join(pieces[piece] for piece in encoder.encode(words).ids) == '说|"|下雨|的|人|走了|。|"'
    assert words.may_open.tolist() == [True, True, False, True, True, True, False, False]


def test_a_tokenised_text_gets_its_punctuation_back():
    document = with_attached_punctuation(
        chain(['Er sagte : " Ja , gern " ( laut ) ,', "« да » . 3 .5 چرا ؟"])
    )
    assert [edu.text for edu in document.edus] == ['Er sagte: "Ja, gern" (laut),', "«да». 3 .5 چرا؟"]


def test_the_chinese_and_russian_treebanks_are_read_as_people_write(tmp_path):
    tokenised = replace(chain(["标题", "下雨 了 。 -LSB- 1 -RSB-", "河水 涨 了 。"]), id="gcdt_a")
    hypotaxis.write(tokenised, tmp_path / "zh" / "rs3" / "dev" / "gcdt_a.rs3")
    (tmp_path / "zh" / "xml" / "dev").mkdir(parents=True)
    lines = '<text id="a">\n标题\n\n<section>\n下雨了。-LSB-1-RSB-\n河水涨了。\n</section>\n</text>\n'
    (tmp_path / "zh" / "xml" / "dev" / "gcdt_a.xml").write_text(lines, encoding="utf-8")
    (chinese,) = open_corpus(tmp_path / "zh").split("dev")
    assert chinese.text == "标题\n\n下雨了。[1]河水涨了。"
    assert chinese.sentences == tuple(edu.span for edu in chinese.edus) == ((0, 2), (4, 11), (11, 16))

    hypotaxis.write(
        chain(["<P>Шёл дождь,", "мы ждали.", "<P>Потом ушли."]), tmp_path / "ru" / "train.a_part_1.rs3"
    )
    (russian,) = open_corpus(tmp_path / "ru").split("train")
    assert (russian.text, russian.scheme) == ("Шёл дождь, мы ждали.\n\nПотом ушли.", "rrt")
    assert russian.edus[2].text == "Потом ушли."
