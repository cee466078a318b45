"""Words for a source of sessions that cannot be opened, and for a mapping of paths that makes no sense."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import InPage

_UNPACK = N_("If you trust it, unpack it yourself and import the folder.")

WORDS: dict[str, tuple[str, str | None]] = {
    "source-missing": (N_("There is nothing at {path}."), None),
    "not-a-source": (N_("{path} holds no sessions."), N_("Give an exported ZIP, a backup, or another DSH home.")),
    "source-unreadable": (N_("{path} could not be opened: {cause}"), None),
    "source-is-read-only": (N_("An archive or another source of sessions can only be read."), None),
    "source-bad-zip": (N_("{path} is not a whole ZIP file: {cause}"), N_("Export or download it again.")),
    "source-method": (N_("{path} is encrypted, or packed by a method other than Deflate."), _UNPACK),
    "source-too-many": (N_("{path} has too many entries to be opened safely."), _UNPACK),
    "source-bomb": (N_("{path} would unpack to {size}, far more than conversations do."), _UNPACK),
    "source-no-room": (N_("{path} unpacks to {size}, and the disk has less room than that."), None),
    "source-outside": (N_("{path} is refused, because its entry {name} points outside it."), None),
    "source-link": (N_("The source is refused, because {name} is a link or a special file."), None),
    "source-bad-log": (N_("{name} is not a session's log: {cause}"), None),
    "source-id-twice": (N_("The source holds two different logs of one session."), N_("Import one export at a time.")),
    "source-attachment-altered": (N_("The attachment {name} does not match its hash, and is not used."), None),
    "bad-map": (N_("{text} is not of the form OLD=NEW."), N_("Give two folders, as in /home/ann=/Users/ann.")),
}

PAGE: dict[str, InPage] = {"bad-map": InPage(message=N_("That folder's path cannot be used here."))}
