"""Words for deleting, archiving and pinning sessions."""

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
    "holds-pinned": (N_("This includes pinned sessions ({count}): {sessions}"), None),
    "holds-subagents-of-pinned": (N_("This includes subagents ({count}) of pinned sessions: {sessions}"), None),
    "holds-subagents-of-recent": (
        N_("This includes subagents ({count}) of sessions that were active in the last {days} days: {sessions}"),
        None,
    ),
    "nothing-to-mark": (N_("Name the sessions, by id or with a filter."), N_("See `dshkeep {verb} --help`.")),
    "no-registry": (N_("DSH has not yet written its list of sessions, {path}."), N_("Start DSH once, then try again.")),
    "marks-unchanged": (N_("DSH did not store the change. Nothing was changed."), N_("Restart DSH, then try again.")),
    "not-in-sidebar": (N_("{session} is a subagent or a leftover, which DSH neither pins nor archives."), None),
    "pinned-not-archived": (N_("{session} is pinned."), N_("To archive it, name it by id.")),
    "archived-has-no-pin": (N_("{session} is archived, and so cannot be pinned."), N_("Unarchive it first.")),
    "pinned-since": (N_("{session} has been pinned since, and archiving would unpin it."), N_("Unpin it first.")),
    "archiving-unpins": (N_("{session} loses its pin. Undo gives it back."), None),
    "archiving-stops-work": (
        N_("{session} is busy with {work}, which archiving would stop."),
        N_("Wait until it is idle."),
    ),
    "archiving-ends-schedule": (
        N_("{session} has a schedule, which archiving would end."),
        N_("Delete the schedule first, or archive the session in DSH."),
    ),
    "archiving-removes-worktree": (
        N_("{session} may have made a git worktree, which archiving would remove, ignored files included."),
        N_("Save what you need from the worktree, then archive the session in DSH."),
    ),
}

_WAIT_OR_STOP = InPage(N_("Wait until it is idle, or stop that work."), "stop")

PAGE: dict[str, InPage] = {
    "nothing-selected": InPage(message=N_("No session is selected.")),
    "session-pinned": InPage(N_("To delete it, select it by itself.")),
    "nothing-to-mark": InPage(message=N_("No session is selected.")),
    "pinned-not-archived": InPage(N_("To archive it, select it by itself.")),
    "session-busy": _WAIT_OR_STOP,
    "spared-busy": _WAIT_OR_STOP,
    "busy-blocked": InPage(N_('Wait until it is idle, or turn on "Stop running work" in the settings.'), "settings"),
    "open-blocked": InPage(N_('"Protect open sessions" is on in the settings.'), "settings"),
}
