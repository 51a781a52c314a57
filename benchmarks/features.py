"""Each feature through each interface, at three sizes: python -m benchmarks.features

Prints median milliseconds, with the cache off. A command's time includes the start of its interpreter.
"""

import asyncio
import gzip
import json
import os
import random
import re
import shutil
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import rig, samples
from benchmarks.faults import CAPTURES
from ddg_worker import Settings, Worker
from tests.pdf.builder import make_pdf
from tests.support import pages
from tests.support.origin import reply
from tests.support.servers import run, text_of

# Sections of a page (about 1 KB each), and results of a search.
SIZES = {"small": (10, 1), "usual": (100, 5), "ten times": (1000, 50)}
MADE = (
    samples.docx,
    samples.xlsx,
    samples.pptx,
    samples.notebook,
    samples.thread,
    samples.embedded,
    samples.script_built,
)
PROGRAMS = {"OCR": "tesseract", "browser": "chromium"}
QUESTION = "which river flows past the barley mill"


def sections(count, seed):
    """Real sentences, shuffled out of the pages that they came from."""
    paragraphs = re.findall(rb"<p>([ -;=-~]{150,400})</p>", b"".join(rig.real_pages(400, seed)))
    chance = random.Random(seed)
    made = [[paragraph.decode() for paragraph in chance.choices(paragraphs, k=4)] for _ in range(count)]
    made[3].append("The Wend river flows past the barley mill.")
    return made


def routes(seed):
    served = {f"/{name}/*": reply(rig.capture(files[0])) for name, files in CAPTURES.items()}
    served["/wikipedia/*"] = reply(rig.capture("wikipedia/list_search_america.json"))
    made = sections(1000, seed)
    for size, (count, _) in SIZES.items():
        blocks = (block for n, texts in enumerate(made[:count]) for block in (f"<h2>Part {n}</h2>", *texts))
        served[f"/page/{count}/*"] = reply(pages.article(*blocks, title=size))
        lines = ("\n".join(re.findall(r".{1,80}", " ".join(texts))) for texts in made[:count])
        served[f"/pdf/{count}"] = reply(make_pdf(list(lines)), 200, "application/pdf")
        texts = [text for section in made[:count] for text in section]
        for kind in MADE:
            served[f"/{kind.__name__}/{count}"] = reply(kind(texts), 200, "")
        served[f"/scan/{count}"] = reply(samples.scan(texts[: count // 2]), 200, "image/png")
        served[f"/gzip/{count}"] = reply(gzip.compress("\n\n".join(texts).encode()), 200, "")
        links = (f"{text} <a href=/to/{n}>Link {n}</a>" for n, text in enumerate(texts))
        served[f"/linked/{count}"] = reply(pages.article(*links))
        served[f"/frame/{count}"] = reply(f"<iframe src=/page/{count}/></iframe>")

    def own_pages(exchange):
        base = f"http://{exchange.headers['Host']}/page/{exchange.fields['q'].split()[-1]}"
        exchange.reply(pages.mojeek([f"{base}/{n}" for n in range(50)]))

    return served | {"/mojeek/*": own_pages}


def features(web, providers_file):
    """Each one's settings, tool, and arguments for a size."""

    def page(**more):
        return lambda count, _: {"url": f"{web}/page/{count}/", **more}

    def at(path, **more):
        return lambda count, _: {"url": f"{web}/{path}/{count}", **more}

    def five_pages(count, _):
        return {"url": f"{web}/page/{count}/", "more_urls": [f"{web}/page/{count}/{n}" for n in range(4)]}

    def search(_, results):
        return {"query": "100", "max_results": results}

    return {
        "search": ({"DDG_ENGINES": "mojeek"}, "search", search),
        "merge": ({"DDG_SEARCH_MODE": "merge"}, "search", search),
        "provider": ({"DDG_ENGINES": "inner", "DDG_PROVIDERS_FILE": providers_file}, "search", search),
        "read_top=3": (
            {"DDG_ENGINES": "mojeek"},
            "search",
            lambda n, _: {"query": f"{QUESTION} {n}", "read_top": 3},
        ),
        "page": ({}, "fetch_content", page()),
        "query": ({}, "fetch_content", page(query=QUESTION, max_length=2000)),
        "outline": ({}, "fetch_content", page(view="outline")),
        "find": ({}, "fetch_content", page(find="the river")),
        "links": ({}, "fetch_content", at("linked", view="links")),
        "five pages": ({}, "fetch_content", five_pages),
        **{
            path: ({}, "fetch_content", at(path))
            for path in ("thread", "embedded", "frame", "pdf", "docx", "xlsx", "pptx", "notebook", "gzip")
        },
        "image": ({}, "fetch_content", at("pdf", view="image")),
        "OCR": ({"DDG_OCR_LANGUAGES": "eng"}, "fetch_content", at("scan")),
        "browser": (
            {"DDG_BROWSER": "auto", "DDG_BROWSER_SANDBOX": "off"},
            "fetch_content",
            at("script_built"),
        ),
    }


def by_mcp(client, tool, arguments):
    answer = client.call(tool, **arguments)
    assert not answer["result"]["isError"], text_of(answer)


def by_api(worker, tool, arguments):
    getattr(worker, tool.removesuffix("_content"))(**arguments)


def by_awaiting(worker, tool, arguments):
    asyncio.run(getattr(worker, f"a{tool.removesuffix('_content')}")(**arguments))


def by_command(variables, tool, arguments):
    (_, subject), *rest = arguments.items()
    flags = [
        f"--{name.replace('_', '-')}={each}"
        for name, value in rest
        for each in (value if isinstance(value, list) else [value])
    ]
    flags += [f"--output={os.devnull}"] * (arguments.get("view") == "image")
    ended = run(tool.removesuffix("_content"), subject, *flags, **variables)
    assert not ended.returncode, ended.stderr


def main():
    parser = rig.options(__doc__, peer=False)
    parser.add_argument("features", nargs="*", help="only these")
    ours, given = rig.Contender(), parser.parse_args()
    rig.header(f"{' / '.join(SIZES)}", "stdio", "HTTP", "Python API", "Awaited", "Command")
    with rig.web_process(routes(given.seed)) as web, tempfile.TemporaryDirectory() as folder:
        providers = Path(folder) / "providers.toml"
        inner = ", ".join(
            f"{name} = {json.dumps(v)}" for name, v in ours.variables(web, {"DDG_ENGINES": "mojeek"}).items()
        )
        command = f"command = {json.dumps(sys.executable)}\nargs = ['-m', 'ddg_worker']"
        providers.write_text(f"[providers.inner]\n{command}\ntool = 'search'\nenv = {{ {inner} }}\n")
        for name, (settings, tool, arguments) in features(web, str(providers)).items():
            if name not in (given.features or [name]) or not shutil.which(PROGRAMS.get(name, sys.executable)):
                continue
            variables, repeats = ours.variables(web, settings), 1 if name in PROGRAMS else 3
            with ExitStack() as stack:
                worker = stack.enter_context(
                    Worker(Settings(environ=variables | {"PATH": os.environ["PATH"]}))
                )
                interfaces = [
                    partial(by_mcp, stack.enter_context(ours.stdio(web, **settings))),
                    partial(by_mcp, stack.enter_context(ours.http(web, **settings)).client()),
                    partial(by_api, worker),
                    partial(by_awaiting, worker),
                    partial(by_command, variables),
                ]
                cells = []
                for call in interfaces:
                    calls = [partial(call, tool, arguments(*size)) for size in SIZES.values()]
                    calls[0]()
                    times = [median(rig.timed(each)[0] for _ in range(repeats)) * 1000 for each in calls]
                    cells.append(" / ".join(f"{time:.0f}" for time in times))
                rig.row(name, *cells)


if __name__ == "__main__":
    main()
