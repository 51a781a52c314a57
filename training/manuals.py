"""Pages of software manuals from Debian's packages, labelled by where each generator puts the content.

The public corpora have few reference pages, whose short, link-heavy lines would be clutter anywhere else.
These labels are model-labelled: a language model chose the selectors.
"""

import random
from collections.abc import Iterator
from pathlib import Path

import turbohtml

PAGES_EACH = 20
MAX_BYTES = 200_000
# For each package: its pages under usr/share, the content, and the navigation inside the content.
MANUALS = {
    "apache2-doc": ("doc/apache2-doc/manual/*/*/*.html", "#page-content", "#quickview, .toplang"),
    "cppreference-doc-en-html": ("cppreference/doc/html/en/**/*.html", "h1, #mw-content-text", ".t-navbar"),
    "debian-reference-ja": ("debian-reference/ch*.html", "div.chapter", ".toc"),
    "erlang-doc": ("doc/erlang-doc/lib/*/doc/html/*.html", "#content", ".footer"),
    "git-doc": ("doc/git-doc/*.html", "#header, #content", "#toc"),
    "libcommons-io-java-doc": ("doc/libcommons-io-java/api/org/**/*.html", "main", "nav"),
    "libghc-aeson-doc": ("doc/libghc-aeson-doc/html/Data*.html", "#content", "#table-of-contents, #synopsis"),
    "libglib2.0-doc": ("gtk-doc/html/*/*.html", "div.refentry, div.chapter", ".navigation"),
    "libjsoncpp-doc": ("doc/libjsoncpp-doc/**/class*.html", "div.header, div.contents", ".summary"),
    "mkdocs-doc": ("doc/mkdocs/html/*/*.html", "[role=main]", "nav"),
    "nodejs-doc": ("doc/nodejs/api/*.html", "#apicontent", "button"),
    "postgresql-doc-15": ("doc/postgresql-doc-15/html/*.html", "body", ".navheader, .navfooter"),
    "python-django-doc": ("doc/python-django-doc/html/[rth]*/**/*.html", "#yui-main", "nav"),
    "python-sqlalchemy-doc": ("doc/python-sqlalchemy-doc/html/*/*.html", "#docs-body", "nav"),
    "python3.11-doc": ("doc/python3.11/html/*/*.html", "[role=main]", "nav"),
    "rust-doc": ("doc/rust-doc/html/std/*/*.html", "#main-content", "button"),
    "sqlite3-doc": ("doc/sqlite3/**/*.html", "body", "body > .nosearch, .fancy_toc"),
}


def records(root: Path) -> Iterator[dict]:
    """`root` is where the packages are installed or unpacked."""
    for package, (pattern, content, navigation) in MANUALS.items():
        paths = sorted(path for path in (root / "usr/share").glob(pattern) if path.stat().st_size < MAX_BYTES)
        if not paths:
            raise SystemExit(f"No pages of {package} under {root}: unpack that package there.")
        for path in random.Random(package).sample(paths, min(PAGES_EACH, len(paths))):
            tree = turbohtml.parse(path.read_bytes(), detect_encoding=True)
            body = tree.html.encode()
            if text := "\n".join(part.to_text() for part in tree.remove(navigation).select(content)).strip():
                yield {
                    "id": f"{package}/{path.name}",
                    "site": package,
                    "set": "manuals",
                    "type": "documentation",
                    "url": "",
                    "body": body,
                    "text": text,
                }
