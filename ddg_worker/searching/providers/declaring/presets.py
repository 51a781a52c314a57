"""The providers that need only a name, and for some a key."""

import os
import re

from ddg_worker.searching.providers.declaring.declaration import Declaration, Filter
from ddg_worker.searching.regions import BRAVE_COUNTRIES

_COUNTRY_NAMES = dict(
    re.findall(
        r"([A-Z]{2}) ([\w ]+)",
        """AE United Arab Emirates, AR Argentina, AT Austria, AU Australia, BD Bangladesh, BE Belgium,
        BG Bulgaria, BR Brazil, CA Canada, CH Switzerland, CL Chile, CN China, CO Colombia, CZ Czech Republic,
        DE Germany, DK Denmark, EE Estonia, EG Egypt, ES Spain, FI Finland, FR France, GB United Kingdom,
        GR Greece, HR Croatia, HU Hungary, ID Indonesia, IE Ireland, IL Israel, IN India, IS Iceland,
        IT Italy, JP Japan, KE Kenya, KR South Korea, LT Lithuania, LV Latvia, MX Mexico, MY Malaysia,
        NG Nigeria, NL Netherlands, NO Norway, NZ New Zealand, PE Peru, PH Philippines, PK Pakistan,
        PL Poland, PT Portugal, RO Romania, RS Serbia, RU Russia, SA Saudi Arabia, SE Sweden, SG Singapore,
        SI Slovenia, SK Slovakia, TH Thailand, TR Turkey, TW Taiwan, UA Ukraine, US United States,
        VN Vietnam, ZA South Africa""",
    )
)
_BRAVE_COUNTRIES = {country.upper(): country.upper() for country in BRAVE_COUNTRIES}
# Brave's closed list of languages, and You.com's, which differs in little but letter case.
_BRAVE_LANGUAGES = {
    code: code
    for code in re.findall(
        r"\S+",
        """ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml mr ms nl pa pl pt-br
        ro ru sk sl sr sv ta te th tr uk vi""",
    )
} | {"ja": "jp", "no": "nb", "pt": "pt-pt", "zh": "zh-hans", "zh-tw": "zh-hant", "zh-hk": "zh-hant"}
_YOU_LANGUAGES = {ours: theirs.upper() for ours, theirs in _BRAVE_LANGUAGES.items()} | {
    "ja": "JA",
    "el": "EL",
}
_SAFE_SEARCH = {"STRICT": "strict", "MODERATE": "moderate", "OFF": "off"}
# Started in a project's folder, npx would prefer that project's packages, and Brave's would read its .env.
_NO_PROJECT = os.path.abspath(os.sep)

_DECLARATIONS = (
    Declaration(
        "tavily",
        "tavily_search",
        url="https://mcp.tavily.com/mcp/",
        key_env="TAVILY_API_KEY",
        key_in="bearer",
        count_param="max_results",
        counts=(5, 20),
        time_range=Filter("time_range"),
        country=Filter("country", _COUNTRY_NAMES),
        domain_params=("include_domains", "exclude_domains"),
    ),
    Declaration(
        "exa",
        "web_search_exa",
        url="https://mcp.exa.ai/mcp",
        key_env="EXA_API_KEY",
        key_is_optional=True,
        key_in="header",
        key_name="x-api-key",
        count_param="numResults",
    ),
    Declaration(
        "perplexity",
        "perplexity_search",
        url="https://api.perplexity.ai/mcp",
        key_env="PERPLEXITY_API_KEY",
        key_in="bearer",
        count_param="max_results",
        counts=(1, 20),
        time_range=Filter("search_recency_filter"),
        country=Filter("country"),
        signed_domains_param="search_domain_filter",
    ),
    Declaration(
        "parallel",
        "web_search",
        url="https://search.parallel.ai/mcp",
        key_env="PARALLEL_API_KEY",
        key_is_optional=True,
        key_in="bearer",
        query_param="search_queries",
        query_is_list=True,
        needs_objective=True,
    ),
    Declaration(
        "you",
        "you-search",
        url="https://api.you.com/mcp",
        key_env="YDC_API_KEY",
        key_is_optional=True,
        keyless_query="?profile=free",
        key_in="bearer",
        count_param="count",
        counts=(1, 50),
        extra_arguments={"extraction": "none"},
        time_range=Filter("freshness"),
        safe_search=Filter("safesearch", _SAFE_SEARCH),
        country=Filter("country", _BRAVE_COUNTRIES),
        language=Filter("language", _YOU_LANGUAGES),
        domain_params=("include_domains", "exclude_domains"),
        excludes_only_alone=True,
        meta_key="com.you.com/search",
        meta_params=("country", "language", "include_domains"),
    ),
    Declaration(
        "brave-api",
        "brave_web_search",
        command="npx",
        args=("-y", "@brave/brave-search-mcp-server@2.1.4"),
        cwd=_NO_PROJECT,
        key_env="BRAVE_API_KEY",
        key_in="env",
        key_name="BRAVE_API_KEY",
        count_param="count",
        counts=(1, 20),
        extra_arguments={"text_decorations": False},
        time_range=Filter("freshness", {"day": "pd", "week": "pw", "month": "pm", "year": "py"}),
        safe_search=Filter("safesearch", _SAFE_SEARCH),
        country=Filter("country", _BRAVE_COUNTRIES),
        language=Filter("search_lang", _BRAVE_LANGUAGES),
        takes_site_operators=True,
        max_query_length=400,
        max_query_words=50,
        writes_html=True,
        web_index="brave",
    ),
    Declaration(
        "duckduckgo-npm",
        "duckduckgo_web_search",
        command="npx",
        args=("-y", "duckduckgo-mcp-server@0.1.2"),
        cwd=_NO_PROJECT,
        count_param="count",
        counts=(1, 20),
        safe_search=Filter("safeSearch", _SAFE_SEARCH),
        takes_site_operators=True,
        max_query_length=400,
        writes_html=True,
        web_index="bing",
    ),
)

PRESETS = {
    preset.name: preset._replace(query_param=preset.query_param or "query", allow_private=True)
    for preset in _DECLARATIONS
}
