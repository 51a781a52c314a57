"""The built-in engines. Each module declares a `SITE`; a line here gives it its name."""

MODULES = {
    "duckduckgo": "duckduckgo",
    "duckduckgo-lite": "duckduckgo_lite",
    "duckduckgo-news": "duckduckgo_news",
    "yahoo": "yahoo",
    "brave": "brave",
    "startpage": "startpage",
    "mojeek": "mojeek",
    "wikipedia": "wikipedia",
    "grokipedia": "grokipedia",
    "searxng": "searxng",
}
