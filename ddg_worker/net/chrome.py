"""The headers that Chrome sends, and their order, where curl_cffi's own profile differs.

That profile is of an address that the user typed. These were recorded from Chromium 156.
"""

from ddg_worker.net.exchange import Hop

_NAVIGATION_ORDER = (
    "host,connection,content-length,cache-control,sec-ch-ua,sec-ch-ua-mobile,sec-ch-ua-platform,"
    "upgrade-insecure-requests,content-type,user-agent,origin,accept,sec-fetch-site,sec-fetch-mode,"
    "sec-fetch-user,sec-fetch-dest,referer,accept-encoding,accept-language,cookie,priority"
)
_SCRIPT_ORDER = (
    "host,connection,content-length,sec-ch-ua-platform,user-agent,sec-ch-ua,content-type,sec-ch-ua-mobile,"
    "accept,origin,sec-fetch-site,sec-fetch-mode,sec-fetch-dest,referer,accept-encoding,accept-language,"
    "cookie,priority"
)
_FROM_A_PAGE = {"Sec-Fetch-Site": "same-origin"}
_FROM_A_FORM = {**_FROM_A_PAGE, "Cache-Control": "max-age=0"}
_FROM_A_SCRIPT = {
    **_FROM_A_PAGE,
    "Accept": "*/*",
    "Sec-Fetch-Mode": "cors",
    "Sec-Fetch-Dest": "empty",
    "Priority": "u=1, i",
    "Sec-Fetch-User": "",
    "Upgrade-Insecure-Requests": "",
}


def header_order(hop: Hop) -> str:
    return _SCRIPT_ORDER if hop.from_script else _NAVIGATION_ORDER


def default_headers(hop: Hop) -> dict[str, str]:
    """What to change in the profile. An empty value removes a header."""
    if hop.from_script:
        return _FROM_A_SCRIPT
    if hop.body is not None:
        return _FROM_A_FORM
    return _FROM_A_PAGE if "referer" in map(str.lower, hop.headers) else {}
