"""Words for deleting sessions."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import InPage

WORDS: dict[str, tuple[str, str | None]] = {
    "nothing-selected": (N_("Name the sessions, by id or with a filter."), N_("See `dshkeep rm --help`.")),
    "session-pinned": (N_("{session} is pinned."), N_("To delete it, name it by id.")),
    "parent-keeps-listing": (N_("{session} cannot be changed, and will go on listing its deleted subagents."), None),
    "session-busy": (
        N_("{session} is busy with {work}."),
        N_("Wait until it is idle, or pass --stop to stop that work."),
    ),
    "spared-busy": (N_("{session} is busy."), N_("To delete it, name it by id and pass --stop.")),
    "busy-blocked": (
        N_("{session} is busy with {work}."),
        N_("The setting stopActivity is off. Wait until the session is idle, or turn the setting on."),
    ),
    "open-blocked": (N_("{session} is open in DSH."), N_("The setting blockActive refuses every open session.")),
    "stops-work": (N_("This stops {work} in {session}."), None),
    "queue-kept": (
        N_("Messages that are queued in {session} ({count}) go with it, and return with it, still held."),
        None,
    ),
    "queue-purged": (N_("Messages that are queued in {session} ({count}) go for good too."), None),
    "team-member": (
        N_("{session} is a member of an active team. The team would keep it on its roster, and fail to reach it."),
        N_("It can go together with the team's lead."),
    ),
    "read-only-session": (
        N_("{session} belongs to a read-only session, and is not deleted from there."),
        N_("Change that session's permissions, or use the session manager."),
    ),
    "not-a-subagent": (N_("{session} is not a subagent."), None),
}

_WAIT_OR_STOP = InPage(N_("Wait until it is idle, or stop that work."), "stop")

PAGE: dict[str, InPage] = {
    "nothing-selected": InPage(message=N_("No session is selected.")),
    "session-pinned": InPage(N_("To delete it, select it by itself.")),
    "session-busy": _WAIT_OR_STOP,
    "spared-busy": _WAIT_OR_STOP,
    "busy-blocked": InPage(N_('Wait until it is idle, or turn on "Stop running work" in the settings.'), "settings"),
    "open-blocked": InPage(N_('"Protect open sessions" is on in the settings.'), "settings"),
}
