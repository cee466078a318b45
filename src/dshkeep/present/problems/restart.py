"""Words for restarting and shutting down."""

from dshkeep.present.language import N_

WORDS: dict[str, tuple[str, str | None]] = {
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
    "restart-gave-up": (
        N_("Work was still running after {minutes} min, so DSH was not restarted."),
        N_("Try again later, or interrupt the work (--now)."),
    ),
    "did-not-return": (N_("DSH stopped, and has not come back."), N_("Look at its terminal, and start it again.")),
    "did-not-stop": (N_("DSH, process {pid}, is still running."), None),
}
