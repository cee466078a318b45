"""Words for problems with a running DSH."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import TERMINAL_ONLY, InPage

WORDS: dict[str, tuple[str, str | None]] = {
    "session-working": (N_("{session} is busy with {work}."), N_("Try again when it is idle.")),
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
    # Restarting and shutting down
    "no-host": (N_("No DSH is running on this home."), None),
    "host-without-plugin": (N_("DSH is running, but its plugin cannot be reached."), N_("See `dshkeep status`.")),
    "several-hosts": (N_("More than one DSH is running: {candidates}."), N_("Choose one with --profile or --pid.")),
    "component-off": (N_('The "{name}" component is switched off.'), N_("Switch it on from DSH's Plugins page.")),
    "restart-desktop": (N_("The desktop app starts and stops DSH itself."), N_("Quit the app, and open it again.")),
    "restart-no-server": (
        N_("The {profile} profile serves its parent over standard streams, and cannot restart."),
        None,
    ),
    "restart-under-launcher": (
        N_("DSH was started by {name}, which would lose it: on this system a restart is a new process."),
        N_("Restart it from there."),
    ),
    "restart-under-way": (N_("A restart or shutdown is already under way."), None),
    "restart-loop": (N_("This session has restarted DSH three times in ten minutes, so it may not again yet."), None),
    "would-not-boot": (N_("DSH would not start again, so it keeps running. It said: {cause}"), None),
    "row-would-fail": (N_("A plugin that works now would fail after a restart, so DSH keeps running: {cause}"), None),
    "restart-cancelled": (N_("The restart was cancelled."), None),
    "restart-too-late": (N_("It is too late to cancel: DSH is already stopping."), None),
    "restart-gave-up": (
        N_("Work was still running after {minutes} min, so DSH was not restarted."),
        N_("Try again later, or interrupt the work (--now)."),
    ),
    "did-not-return": (N_("DSH stopped, and has not come back."), N_("Look at its terminal, and start it again.")),
    "did-not-stop": (N_("DSH, process {pid}, is still running."), None),
}

PAGE: dict[str, InPage] = {
    "internal-missing": InPage(
        N_("Upgrade dshkeep."),
        "diagnostics",
        message=N_("This version of DSH lacks something that dshkeep needs for this."),
    ),
    "plugin-outdated": InPage(N_("Install dshkeep again, then restart DSH.")),
    "edits-refused": InPage(N_("dshkeep keeps trying, and makes them after DSH has exited at the latest.")),
    "sandboxed": InPage(
        N_("Check the permissions of DSH's home."),
        message=N_("dshkeep cannot write in DSH's home, so it cannot change anything."),
    ),
    "engine-gone": InPage(N_("Install dshkeep again, then restart DSH.")),
    "listing-after-exit": InPage(N_("dshkeep does that after that DSH has exited.")),
    "log-invalid": InPage(remedy="doctor"),
    "no-host": TERMINAL_ONLY,
    "host-without-plugin": TERMINAL_ONLY,
    "several-hosts": TERMINAL_ONLY,
    "restart-gave-up": InPage(N_("Try again later, or restart without waiting.")),
    "did-not-return": TERMINAL_ONLY,
    "did-not-stop": TERMINAL_ONLY,
}

FEATURES = {
    "stores": N_("updating DSH's lists and tabs"),
    "delete-open": N_("deleting open sessions"),
    "delete-subagents": N_("deleting running subagents"),
    "edit-open": N_("editing open sessions"),
    "offload": N_("offloading images in open sessions"),
    "fork-images": N_("offloading deleted images in a new fork"),
    "free-attachments": N_("freeing images and uploads without a day's wait"),
    "draft-files": N_("keeping a draft's files while its session is edited"),
    "move": N_("moving sessions"),
    "titles": N_("titles of restored sessions"),
    "scratch-names": N_("finding a session's scratch files by their names"),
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
    "goal": N_("a goal"),
    "terminal": N_("a terminal"),
}
