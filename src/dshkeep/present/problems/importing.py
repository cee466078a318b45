"""Words for importing."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import InPage

_NAME_IT = N_("To import it all the same, give its id: {id}")

WORDS: dict[str, tuple[str, str | None]] = {
    "import-from-itself": (N_("That is this home itself."), None),
    "import-same": (N_("Already here: {count}"), None),
    "import-beside": (N_("{session} went another way there, so both versions are kept."), None),
    "import-deleted": (N_("{session} was deleted here, and stays out."), _NAME_IT),
    "import-turn-deleted": (N_("{session} stays out, since it has a turn that was deleted here."), _NAME_IT),
    "import-erased": (N_("{session} stays out, since it may hold a string that was erased here."), _NAME_IT),
    "import-invalid": (N_("DSH could not load {session}: {cause}"), None),
    "import-altered": (N_("An attachment of {session} does not match its hash: {path}"), None),
    "import-in-other-profile": (N_("{session} is already in another profile's folder of logs."), None),
    "import-onto-damaged": (
        N_("The log of {session} is damaged here, so the two cannot be compared."),
        N_("Mend it with `dshkeep doctor --fix`, or delete it and then import it by its id."),
    ),
    "import-schedules-left": (
        N_("The schedules of {session} stay behind."),
        N_("To bring them, pass --schedules. If the session has been imported by then, undo that first."),
    ),
    "import-schedules-not-new": (N_("The schedules of {session} stay behind, since it is already here."), None),
    "import-queue-held": (N_("Messages that were waiting in {session} will not be sent: {count}"), None),
    "import-access-lowered": (N_("{session} had wider permissions. Here it has the default ones."), None),
    "import-needs-newer-dsh": (N_("{session} has rows that only a newer DSH loads: {types}"), None),
    "import-file-left": (N_("{path} is not imported: its place is taken, or cannot be written."), None),
    "import-scratch-left": (
        N_("The scratch files of {session} stay behind, since {path} is not here."),
        N_("To bring them, make or map that folder. If the session has been imported by then, undo that first."),
    ),
    "import-spills-elsewhere": (
        N_("The spilled output of {session} goes to {path}, but its log names another folder."),
        None,
    ),
    "import-map-unused": (N_("No chosen session is in {path}, so that mapping does nothing."), None),
    "workspace-not-here": (
        N_("The workspace {path} does not exist here. Sessions in it: {count}"),
        N_("Say where it is with --map {path}=NEW, or later with `dshkeep mv`."),
    ),
    "workspace-mapped-nowhere": (
        N_("The workspace {path} is mapped to {target}, which does not exist here. Sessions in it: {count}"),
        None,
    ),
    "workspace-maybe-elsewhere": (
        N_("The workspace {path} does not exist here. Sessions in it: {count}"),
        N_("It may be {suggestion}. If so, pass --map {path}={suggestion}"),
    ),
}

PAGE: dict[str, InPage] = {
    "import-deleted": InPage(),
    "import-turn-deleted": InPage(),
    "import-erased": InPage(),
    "import-onto-damaged": InPage(N_("Repair it first.")),
    "import-schedules-left": InPage(),
    "workspace-not-here": InPage(),
    "workspace-maybe-elsewhere": InPage(),
}
