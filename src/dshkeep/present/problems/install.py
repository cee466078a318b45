"""Words for problems of installing and uninstalling the plugin."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import TERMINAL_ONLY, InPage

_INSTALL_FOR_GOOD = N_("Run `uv tool install {source}`, then `dshkeep install`.")

WORDS: dict[str, tuple[str, str | None]] = {
    "unknown-profile": (N_('There is no profile "{profile}".'), N_("Name one of these profiles: {candidates}.")),
    "no-desktop-profile": (
        N_("There is no desktop profile, and only the desktop app may create it."),
        N_("Open the app once, quit it, then try again."),
    ),
    "desktop-open": (
        N_("The desktop app is open, so its profile was not changed."),
        N_("Quit the app completely, then try again."),
    ),
    "profile-busy": (
        N_("Another program is changing the {profile} profile. Nothing was changed."),
        N_("Try again when it has finished. If none is running, remove {path}."),
    ),
    "profile-changed": (
        N_("A profile has changed since the plan was shown. Nothing was changed."),
        N_("Run the command again to see the new plan."),
    ),
    "profile-unfinished": (
        N_("The profile could not be changed completely: {cause}"),
        N_("DSH can still start. Remove the cause and run the command again to finish."),
    ),
    "patch-kept": (
        N_("dshkeep's settings stay in {path}: {cause}"),
        N_("They do no harm. To be rid of them, delete the rows whose id starts with dshkeep."),
    ),
    "throwaway-python": (
        N_("This dshkeep runs from a cache ({path}), so the plugin would stop working when that is cleaned."),
        _INSTALL_FOR_GOOD,
    ),
    "not-importable": (N_("{python} cannot import this dshkeep when DSH starts it."), _INSTALL_FOR_GOOD),
    "bundle-missing": (N_("The built plugin is missing from {path}."), N_("In a checkout, run scripts/build-plugin.")),
}

PAGE: dict[str, InPage] = dict.fromkeys(WORDS, TERMINAL_ONLY)
