"""A picture, or one page of a PDF drawn as one."""

from ddg_worker.arguments import FetchArguments
from ddg_worker.errors import BadArgument
from ddg_worker.pages.open_page import OpenPage
from ddg_worker.pages.views.view import Shown, View
from ddg_worker.reading.formats.format import Options


async def show(page: OpenPage, arguments: FetchArguments) -> Shown:
    document = await page.document()
    if not document.picture:
        raise BadArgument(
            "view=image shows a picture or a page of a PDF, and this is neither",
            "Read it with view=main, or pass the address of a picture on it.",
        )
    data, media_type = document.picture
    return Shown(
        page.reply(document, Options(), document.text, form="image", image=data, image_type=media_type)
    )


VIEW = View(lambda arguments: arguments.view == "image", show, lambda _: Options(image=True))
