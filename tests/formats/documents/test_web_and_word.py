import pytest

import hypotaxis
from hypotaxis import InputError
from hypotaxis.formats.documents import word
from tests.formats.documents.makers import docx, layout, paragraph, read
from tests.support import DATA, needs_corpora

PROSE = (
    "The orchard lost half of its crop this year, because a late frost, the worst in memory, hit the blossom."
)


def test_a_page_gives_its_article_with_its_layout():
    page = f"""<html><head><title>Site</title><style>.off {{ display: none }}</style></head><body>
    <nav><a href="/">Home</a></nav><div class="sidebar"><p>Our other stories are worth a look.</p></div>
    <h1>Frost</h1><div><p>{PROSE}</p><script>let secret</script><p hidden>secret</p><p class="off">secret</p>
    <h2>Costs<a href="#c">¶</a></h2><p>It <b>cost</b>s &lt;more&gt;<span style="display:none">secret</span>.
    <ul><li>Apples<ul><li>Red</ul><li><p>Pears</p></ul><pre>a = 1\n\n  b = 2</pre>
    <blockquote>Alas.</blockquote>
    <table><caption>Prices</caption><tr><th>Fruit<th>Price<tr><td><p>Plum</p><td>3</table>
    <p>One<br>line<br><br>{PROSE} Again.</p><ol class="footnotes"><li>In May.</li></ol></div>
    <div id="comments"><p>First!</p></div><footer>Copyright</footer></body></html>"""
    [document] = read(page, "a.htm")
    assert layout(document) == [
        ("heading", 1, "Frost"),
        ("paragraph", None, PROSE),
        ("heading", 2, "Costs"),
        ("paragraph", None, "It costs <more>."),
        ("item", 1, "Apples"),
        ("item", 2, "Red"),
        ("item", 1, "Pears"),
        ("code", None, "a = 1\n\n  b = 2"),
        ("quote", None, "Alas."),
        ("caption", None, "Prices"),
        ("row", 1, "Fruit | Price"),
        ("row", None, "Plum | 3"),
        ("paragraph", None, "One\nline"),
        ("paragraph", None, f"{PROSE} Again."),
        ("note", None, "In May."),
    ]
    assert document.text == "\n\n".join(text for _, _, text in layout(document))


def test_a_manual_keeps_its_short_sections():
    long = "".join(f"<p>{PROSE} {number}</p>" for number in range(9))
    page = f'<div><h2>One</h2>{long}</div><section id="file-menu"><h2>Menu</h2><ul><li>Open</ul></section>'
    assert read(page, "a.html")[0].text.endswith("Menu\n\nOpen")


def test_a_table_that_lays_out_the_page_and_a_preformatted_page_are_prose():
    for page in (f"<table><tr><td><h1>A</h1><p>{PROSE}</p><td>b</table>", f"<pre>{PROSE}\n\n{PROSE}</pre>"):
        assert ("paragraph", None, PROSE) in layout(read(page, "a.html")[0])


@pytest.mark.parametrize(
    ("head", "encoding", "option"),
    [
        ("", "utf-8", None),
        ("", "utf-16", None),
        ('<meta charset="iso-8859-1">', "cp1252", None),
        ('<?xml version="1.0" encoding="windows-1252"?>', "cp1252", None),
        ('<meta charset="koi8-r">', "cp1252", "cp1252"),
    ],
)
def test_the_declared_encoding_holds_unless_the_user_names_one(head, encoding, option):
    assert read(f"{head}<p>“Café”</p>".encode(encoding), "a.html", encoding=option)[0].text == "“Café”"


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"<p>caf\xe9 au lait", "a.html", "--encoding"),
        ("<div>" * 5000 + "a", "a.html", "nested"),
        ("<div id=app></div><script>run()</script>", "a.html", "scripts"),
        (docx("<w:p>"), "a.docx", "not a whole"),
        (docx("")[:50], "a.docx", "not a whole"),
        (b"\xd0\xcf\x11\xe0 and more", "a.docx", "password"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_named_with_its_cause(data, name, cause):
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        read(data, name)


def test_a_sloppy_page_loses_nothing():
    page = '<html hidden><body style="display:none"><p>One<script></script>\x01&#2;.</body></html><p>Two.'
    assert read(page, "a.html")[0].text == "One.\n\nTwo."


def test_an_empty_page_is_an_empty_document():
    assert read("", "a.html")[0].text == ""


def test_word_styles_lists_tables_and_notes():
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="{key}"><w:name w:val="{name}"/>{more}</w:style>'
        for key, name, more in [
            ("berschrift1", "heading 1", ""),
            ("Own", "Ann's part", '<w:basedOn w:val="berschrift1"/>'),
            ("Deep", "Deep", '<w:pPr><w:outlineLvl w:val="2"/></w:pPr>'),
            ("Bullet", "List Bullet", ""),
            ("Toc", "toc 1", ""),
        ]
    )
    cells = "".join(f"<w:tc>{paragraph(text)}</w:tc>" for text in ("Plum", "3"))
    mark = '<w:r><w:footnoteReference w:id="7"/></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>secret</w:t></w:r>'
    body = [
        paragraph("Frost 1", "Toc"),
        paragraph("Frost", "berschrift1"),
        paragraph("It &lt;came&gt;.", more=mark),
    ]
    body += [paragraph("Costs", "Own"), paragraph("Fruit", "Deep"), paragraph("Pears", "Bullet")]
    notes = f'<w:footnote w:id="7">{paragraph("In May.")}</w:footnote>'
    data = docx("".join(body) + f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>", styles=styles, footnotes=notes)
    assert layout(read(data, "a.docx")[0]) == [
        ("heading", 1, "Frost"),
        ("paragraph", None, "It <came>.[1]"),
        ("heading", 1, "Costs"),
        ("heading", 3, "Fruit"),
        ("item", 1, "Pears"),
        ("row", 1, "Plum | 3"),
        ("note", None, "[1] In May."),
    ]


def test_an_archive_is_measured_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(word, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="limit of 1,000 bytes"):
        read(docx(paragraph("a" * 2000)), "a.docx")


@needs_corpora
@pytest.mark.parametrize(
    ("name", "text"), [("strict-format", "Test"), ("text-box", "Datum plane"), ("empty", "")]
)
def test_files_that_word_saved(name, text):
    assert hypotaxis.read(DATA / "documents" / "docx" / f"{name}.docx").text == text
