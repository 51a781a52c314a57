"""Every view. The first that applies to a call is shown."""

from ddg_worker.arguments import FetchArguments
from ddg_worker.pages.views import image, links, matches, outline, passages, window
from ddg_worker.pages.views.view import View

VIEWS = (
    image.VIEW,
    links.VIEW,
    matches.VIEW,
    passages.VIEW,
    outline.VIEW,
    window.VIEW,
)


def view_for(arguments: FetchArguments) -> View:
    return next(view for view in VIEWS if view.applies(arguments))
