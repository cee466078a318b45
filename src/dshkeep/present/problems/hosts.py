"""Words for problems with a running DSH, and with editing a log."""

from dshkeep.present.language import N_

WORDS: dict[str, tuple[str, str | None]] = {
    "session-busy": (N_("{session} is busy: {work}."), N_("Wait until it is idle, or pass --stop to stop that work.")),
    "session-working": (N_("{session} is busy: {work}."), N_("Try again when it is idle.")),
    "spared-busy": (N_("{session} is busy."), N_("To delete it, name it by id and pass --stop.")),
    "busy-blocked": (
        N_("{session} is busy: {work}."),
        N_("The setting stopActivity is off. Wait until the session is idle, or turn the setting on."),
    ),
    "open-blocked": (N_("{session} is open in DSH."), N_("The setting blockActive refuses every open session.")),
    "stops-work": (N_("In {session}, this stops: {work}."), None),
    "team-member": (
        N_("{session} is a member of an active team. The team would keep it on its roster, and fail to reach it."),
        N_("It can go together with the team's lead."),
    ),
    "read-only-session": (
        N_("{session} belongs to a read-only session, and is not deleted from there."),
        N_("Change that session's permissions, or use the session manager."),
    ),
    "not-a-subagent": (N_("{session} is not a subagent."), None),
    "internal-missing": (
        N_('This version of DSH lacks something that dshkeep relies on ("{name}").'),
        N_("Quit DSH and use the command line, or upgrade dshkeep."),
    ),
    "host-failed": (N_("DSH could not do its part: {cause}"), None),
    "listing-pending": (N_("The parent session is busy. Its list of subagents is corrected once it is idle."), None),
    "listing-after-exit": (
        N_("The parent session is open in DSH, so its list of subagents is not corrected yet."),
        N_("The first dshkeep command after DSH has exited does that."),
    ),
    "log-invalid": (N_("The log of {session} is left as it is, because DSH could not load it: {cause}"), None),
    "bad-request": (N_("The request is not understood: {cause}"), None),
    "engine-error": (N_("dshkeep failed unexpectedly: {cause}"), None),
}

WORK = {
    "turn": N_("a turn"),
    "job": N_("a background job"),
    "subagent": N_("a subagent"),
    "queued": N_("queued messages"),
    "goal": N_("a goal"),
    "terminal": N_("a terminal"),
}
