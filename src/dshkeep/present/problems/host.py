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
    "plugin-outdated": (
        N_("DSH is still running an older version of dshkeep's plugin."),
        N_("Run `dshkeep install`, then restart DSH."),
    ),
    "host-behind": (
        N_("The change is on the disk, but DSH failed to take it in: {cause}"),
        N_("If DSH does not show it, reload its page or restart it."),
    ),
    "edits-refused": (
        N_("DSH failed to edit its workspace list and schedules, so those edits are pending."),
        N_("Every dshkeep command tries again, and the first after DSH has exited makes them."),
    ),
    "sandboxed": (
        N_(
            "This shell cannot write in DSH's home, as in DSH's sandbox, "
            "so it cannot change anything or see a running DSH."
        ),
        N_("To delete a session, type /delete-session in DSH's chat. Or run dshkeep in a terminal of your own."),
    ),
    "engine-gone": (
        N_("The plugin in the profile {profile} starts its engine with {path}, which no longer exists."),
        N_("Run `dshkeep install`."),
    ),
    "listing-pending": (N_("The parent session is busy. Its list of subagents is corrected once it is idle."), None),
    "listing-after-exit": (
        N_("The parent session is open in DSH, so its list of subagents is not corrected yet."),
        N_("The first dshkeep command after DSH has exited does that."),
    ),
    "log-invalid": (N_("The log of {session} is left as it is, because DSH could not load it: {cause}"), None),
    "bad-request": (N_("The request is not understood: {cause}"), None),
    "engine-error": (N_("dshkeep failed unexpectedly: {cause}"), None),
}

FEATURES = {
    "stores": N_("updating DSH's lists and tabs"),
    "delete-open": N_("deleting open sessions"),
    "delete-subagents": N_("deleting running subagents"),
    "edit-open": N_("editing open sessions"),
    "offload": N_("offloading images in open sessions"),
    "move": N_("moving sessions"),
    "titles": N_("titles of restored sessions"),
    "temp-files": N_("telling whose temp files are"),
    "hide-turns": N_("hiding deleted turns"),
    "restart": N_("restart"),
    "shutdown": N_("shutdown"),
    "scratch": N_("scratch isolation"),
    "commands": N_("slash commands"),
    "tools": N_("tools for the model"),
    "page": N_("views in the page"),
    "roots": N_("finding DSH's folders"),
}

WORK = {
    "turn": N_("a turn"),
    "job": N_("a background job"),
    "subagent": N_("a subagent"),
    "queued": N_("queued messages"),
    "goal": N_("a goal"),
    "terminal": N_("a terminal"),
}
