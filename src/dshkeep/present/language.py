"""English or Chinese, following the system's display language."""

from __future__ import annotations

import gettext
import os
import sys
from contextvars import ContextVar
from functools import cache

DOMAIN = "dshkeep"
LOCALES = os.path.join(os.path.dirname(os.path.dirname(__file__)), "locale")

language: ContextVar[str] = ContextVar("language", default="en")


def supported(tag: str) -> str:
    return "zh" if tag.strip().lower().startswith("zh") else "en"


def system_language() -> str:
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None)
    # macOS terminals set LANG from the display language; Windows sets nothing.
    return supported(os.environ.get("LANGUAGE") or locale or _windows_language())


def _windows_language() -> str:
    if sys.platform == "win32":
        import ctypes

        primary_language, chinese = ctypes.windll.kernel32.GetUserDefaultUILanguage() & 0x3FF, 0x04
        return "zh" if primary_language == chinese else "en"
    return "en"


@cache
def _catalog(code: str) -> gettext.NullTranslations:
    return gettext.translation(DOMAIN, LOCALES, [code], fallback=True)


def _(message: str) -> str:
    return _catalog(language.get()).gettext(message)


def ngettext(one: str, many: str, count: int) -> str:
    return _catalog(language.get()).ngettext(one, many, count).replace("{count}", f"{count:,}")


def sentences(*each: str) -> str:
    return ("" if language.get() == "zh" else " ").join(each)


def N_(message: str) -> str:
    """Marks a message for the catalogue; it is translated where it is used."""
    return message
