"""Settings as text that is safe to print."""

from collections.abc import Mapping

from ddg_worker.settings import Setting, Settings


def spelt(settings: Settings, setting: Setting[object]) -> str:
    """The value in force, as its variable would hold it. A secret shows only whether it is set."""
    value = getattr(settings, setting.name)
    if setting.is_secret:
        return "(set)" if value else ""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, Mapping):
        value = tuple(f"{name}={url}" for name, url in value.items())
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
