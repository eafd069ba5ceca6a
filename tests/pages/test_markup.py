"""Markdown, maths, pictures and code, from the lessons and from students."""

import base64
import io
import re
from html.parser import HTMLParser
from importlib import import_module

import pytest
from PIL import Image, PngImagePlugin

from partition_grader.lessons import catalog
from partition_grader.pages.markup import MAX_PICTURES, MAX_TEXT, as_typed, code, markdown, plain


def encoded(kind="png", size=(4, 2), **options):
    data = io.BytesIO()
    Image.new("RGB", size, "red").save(data, kind, **options)
    return base64.b64encode(data.getvalue()).decode()


def tags(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def shown(html):
    sources = (attributes["src"] for tag, attributes in tags(html) if tag == "img")
    return [base64.b64decode(source.partition(",")[2]) for source in sources]


def texts(lesson):
    yield from (c.source for c in lesson.cells if c.kind == "markdown")
    for question in import_module(f"partition_grader.specs.{lesson.specs.name}.quiz").QUESTIONS:
        parts = [question, *getattr(question, "options", ()), *getattr(question, "slips", ())]
        fields = ("prompt", "why", "model", "text")
        yield from (getattr(part, field, "") for part in parts for field in fields)
        yield from getattr(question, "rubric", ())


def test_every_formula_of_the_lessons_and_quizzes_is_drawn():
    drawn = 0
    for lesson in catalog.lessons():
        for text in texts(lesson):
            html = markdown(re.sub(r"<<\w+>>", "2", text))
            assert "$" not in html, text
            drawn += html.count("<math")
    assert drawn > 1000


@pytest.mark.parametrize(
    "text",
    [
        r"so $\sqrt{1 + x^2}$ it is",
        r"$ \sqrt{x} $",
        "so\n$$\na\n+ \\sqrt{x}\n=\n$$",
        r"\(\sqrt x\)",
        r"\\[\sqrt x\\]",
        "\\begin{align}\na &= \\sqrt{x} \\label{a} \\\\\n&= b_1 * c_2 * d\n\\end{align}",
        r"$50% \mbox{ of } \sqrt x$",
        r"costs \$5, `$` and $\sqrt x$",
    ],
)
def test_maths_as_students_type_it(text):
    names = [tag for tag, _ in tags(markdown(text))]
    assert names.count("math") == names.count("msqrt") == 1 and not {"li", "em"} & {*names}


def test_what_is_not_maths_keeps_its_words():
    assert markdown("from $5 to $10") == "<p>from $5 to $10</p>\n"
    assert "<code>$\\nosuch{x&lt;1}$</code>" in markdown(r"$\nosuch{x<1}$")
    assert "<math" not in markdown("```\n$x$\n```\n\n`$y$`")


SVG = base64.b64encode(b'<svg xmlns="http://www.w3.org/2000/svg" onload="f()"/>').decode()


@pytest.mark.parametrize(
    "text",
    [
        "<script>f()</script><img src=x onerror=f()><style>*{}</style>",
        "[a](javascript:f()) <https://example.org> ![a](https://example.org/a.png)",
        "[a]\n\n[a]: https://example.org",
        r"$\href{https://example.org}{a}$ $\style{color:red}{a}$ $\eqref{a}$",
        r"$\text{</math><script>f()</script>}$ $\color{red\" onclick=\"f()}a$",
        f"![a](data:image/svg+xml;base64,{SVG}) ![a](data:image/png;base64,{SVG})",
        "![a](attachment:a.svg) <img src='attachment:a.svg' onload='f()'>",
        '- ~~~$x$" onclick="f()\n  a\n  ~~~',
        "\x1b[31mred\x00\ud83d \ufdd09\ufdd1 &#27; &#xfdd0;7&#xfdd1;",
    ],
)
def test_nothing_runs_loads_or_links(text):
    for html in markdown(text, {"a.svg": SVG}), code(text):
        for tag, attributes in tags(html):
            assert tag in ("p", "span", "code", "em", "pre", "ul", "li") or tag.startswith("m")
            assert set(attributes) <= {"class"}
        assert not re.search("[\x00\x1b]|31m", html.encode().decode())


def test_pictures_keep_their_pixels_and_nothing_else():
    info, exif = PngImagePlugin.PngInfo(), Image.Exif()
    info.add_text("Author", "Ann Lee")
    exif[0x0112], exif[0x013B] = 6, "Ann Lee"  # held upright, and the artist
    photo = encoded("jpeg", (2800, 1400), exif=exif)
    text = f'![Ann Lee](attachment:Ann%20Lee.png) <img alt src="data:image/jpeg;base64,{photo}">'
    html = markdown(text, {"Ann Lee.png": encoded(pnginfo=info)})
    assert [Image.open(io.BytesIO(data)).size for data in shown(html)] == [(4, 2), (700, 1400)]
    assert "Lee" not in html and not any(b"Lee" in data for data in shown(html))
    assert as_typed(text) == "[picture] [picture]"
    assert len(shown(markdown("![](attachment:a)" * 99, {"a": encoded()}))) == MAX_PICTURES


@pytest.mark.parametrize(
    "piece",
    ["[", "> ", "*a ", "$", r"\(", "` ``", "![](attachment:", r"$\def\a#1{\a{#1#1}}\a x$"]
    + ["$" + opening * (1990 // len(opening)) + "$" for opening in ("{", "x^{", r"\hat")],
    ids=lambda piece: piece[:12],
)
def test_a_huge_or_deep_text_gives_a_bounded_page(piece):
    html = markdown(piece * (1 + 2 * MAX_TEXT // len(piece)))
    assert "[cut short]" in html and len(html) < 40 * MAX_TEXT


def test_code_is_highlighted_and_whole():
    html = code("def f(x):\n    return x < 1  # <b>")
    assert '<span class="k">return</span> x &lt; <span class="n">1</span>' in html
    quoted = code('"""a\n# if"""; "b\\" or" if2 or \'c\nelse')
    spans = re.findall(r'<span class="(\w)">(.*?)</span>', quoted, re.DOTALL)
    assert spans == [
        ("s", '"""a\n# if"""'),
        ("s", '"b\\" or"'),
        ("k", "or"),
        ("s", "'c"),
        ("k", "else"),
    ]
    assert re.sub("<[^>]*>", "", html) == "def f(x):\n    return x &lt; 1  # &lt;b&gt;"


def test_a_hint_marks_only_its_code():
    assert plain("Is `a<b`, or x**2 + y**2?") == "Is <code>a&lt;b</code>, or x**2 + y**2?"
