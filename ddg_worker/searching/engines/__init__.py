"""The built-in engines. Each module declares a `SITE`; a line here gives it its name."""

MODULES = {
    "duckduckgo": "duckduckgo",
    "duckduckgo-lite": "duckduckgo_lite",
    "duckduckgo-news": "duckduckgo_news",
    "yahoo": "yahoo",
    "bing": "bing",
    "bing-news": "bing_news",
    "baidu": "baidu",
    "naver": "naver",
    "brave": "brave",
    "startpage": "startpage",
    "mojeek": "mojeek",
    "wikipedia": "wikipedia",
    "grokipedia": "grokipedia",
    "searxng": "searxng",
}
