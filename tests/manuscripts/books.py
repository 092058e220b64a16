"""Small books, model-written, and ways to put them in each format."""

import io
import zipfile

import docx

CHAPTERS = {
    "Chapter 1. The Mill": [
        "Mira Vale stood at the window of the mill and counted the carts. She had been counting them since dawn, and "
        "she did not like the number at all.",
        "“You are late, Oren,” said Mira.",
        "“The ford was up,” said Oren. He shook the rain from his hat.",
    ],
    "Chapter 2. The Chapel": [
        "Mira knelt in the chapel with Bram, and lifted the loose stone beside the font with the blade of her knife.",
        "“The ledger stays under the font,” said Mira.",
        "“Nobody will hear it from me,” said Bram. He crossed himself.",
    ],
}
EXPECTED = [
    item for title, texts in CHAPTERS.items() for item in [("scene", title), *(("narration", t) for t in texts)]
]
TEXT = "\n\n".join(text for _, text in EXPECTED) + "\n"
MARKDOWN = TEXT.replace("Chapter", "## Chapter")


def imported(library, text=TEXT, name="book.txt", **options):
    result = library.import_data(text.encode() if isinstance(text, str) else text, name=name, **options)
    return library.story(result.story), result


def told(story):
    return [(event.kind, event.text) for event in story.events()]


def find(story, words):
    return next(event for event in story.events() if words in event.text)


def word_document():
    document = docx.Document()
    document.add_heading("The Ledger", 0)
    for kind, text in EXPECTED:
        document.add_heading(text, 1) if kind == "scene" else document.add_paragraph(text)
    return document


def saved(document):
    document.save(packed := io.BytesIO())
    return packed.getvalue()


def zipped(parts):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


def epub(bodies=None, prolog="", extra=None):
    bodies = bodies or [f"<h2>{t}</h2>" + "".join(f"<p>{p}</p>" for p in texts) for t, texts in CHAPTERS.items()]
    names = [f"page {len(bodies) - at}.xhtml" for at in range(len(bodies))]  # only the spine gives the order
    items = "".join(
        f'<item id="p{at}" href="{name.replace(" ", "%20")}" media-type="application/xhtml+xml"/>'
        for at, name in enumerate(names)
    )
    spine = "".join(f'<itemref idref="p{at}"/>' for at in range(len(names)))
    page = prolog + '<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="urn:ops"><head><title/></head>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="text/book.opf"/></container>',
            "text/book.opf": f"<package><title>The Ledger</title>{items}<spine>{spine}</spine></package>",
            **{f"text/{name}": f"{page}<body>{body}</body></html>" for name, body in zip(names, bodies, strict=True)},
            **(extra or {}),
        }
    )
