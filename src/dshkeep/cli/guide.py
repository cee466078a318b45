"""Where each command stands in `--help`, and the examples on its own page."""

from __future__ import annotations

from dshkeep.present.language import N_

GUIDE: dict[str, dict[str, tuple[str, ...]]] = {
    N_("Look"): {
        "ls": ("ls --sort size", "ls --workspace . --tree", "ls --newer-than 7d --limit 10"),
        "show": ("show 6ea29b54",),
        "cat": ("cat 6ea29b54", "cat 6ea29b54 last --tools"),
        "search": ('search "connection pool"', "search --regex 'ERR_[A-Z]+' --trash"),
    },
    N_("Tidy"): {
        "rm": ("rm 6ea29b54", "rm --archived --older-than 90d --dry-run"),
        "archive": ("archive 6ea29b54", "archive --older-than 30d"),
        "unarchive": ("unarchive 6ea29b54", "unarchive --workspace ."),
        "pin": ("pin 6ea29b54",),
        "unpin": ("unpin 6ea29b54", "unpin --older-than 6mo"),
        "turn": ("turn ls 6ea29b54", "turn rm 6ea29b54 last"),
        "turn ls": ("turn ls 6ea29b54",),
        "turn rm": ("turn rm 6ea29b54 last", "turn rm 6ea29b54 2-5 --summary drop"),
        "image": ("image ls 6ea29b54", "image offload 6ea29b54 --keep-newest 3"),
        "image ls": ("image ls 6ea29b54",),
        "image offload": ("image offload 6ea29b54 --keep-newest 3", "image offload 6ea29b54 1-4 --delete-stored"),
        "image restore": ("image restore 6ea29b54 2",),
        "upload": ("upload ls 6ea29b54", "upload rm 6ea29b54 dump.sql"),
        "upload ls": ("upload ls 6ea29b54",),
        "upload rm": ("upload rm 6ea29b54 dump.sql", "upload rm 6ea29b54 2 --even-if-shared"),
    },
    N_("Take back"): {
        "undo": ("undo", "undo op-7 --dry-run"),
        "history": ("history",),
        "trash": ("trash ls", "trash restore 6ea29b54"),
        "trash ls": ("trash ls",),
        "trash restore": ("trash restore 6ea29b54", "trash restore op-7"),
        "trash purge": ("trash purge 6ea29b54", "trash purge --older-than 30d --yes --quiet"),
        "trash empty": ("trash empty",),
    },
    N_("Carry and back up"): {
        "export": ("export -o all.zip", "export 6ea29b54 --redact -o review.zip"),
        "import": ("import sessions.zip", "import /mnt/usb/dsh 6ea29b54", "import laptop.zip --map /Users/me=/home/me"),
        "backup": ("backup /mnt/usb/dsh", "backup /mnt/usb/dsh --quiet", "backup /mnt/usb/dsh --clean"),
    },
    N_("Free space"): {
        "du": ("du",),
        "gc": ("gc --dry-run --verbose", "gc --purge", "gc --yes --quiet"),
    },
    N_("Remove secrets"): {
        "secrets": ("secrets",),
        "erase": ("erase", "erase --finding 3f9a1c07"),
    },
    N_("Mend"): {
        "doctor": ("doctor", "doctor --fix 6ea29b54"),
        "mv": ("mv ~/old/shop ~/code/shop",),
        "give-up": ("give-up op-7",),
    },
    N_("Set up and run DSH"): {
        "install": ("install", "install --profile desktop"),
        "uninstall": ("uninstall",),
        "status": ("status",),
        "restart": ("restart", 'restart --now --reason "A new plugin"'),
        "shutdown": ("shutdown",),
        "scratch": ("scratch enable", "scratch keep"),
        "scratch status": ("scratch status --workspace ~/code/shop",),
        "scratch enable": ("scratch enable",),
        "scratch disable": ("scratch disable --workspace ~/code/shop",),
        "scratch gc": ("scratch gc --dry-run",),
        "scratch keep": ("scratch keep", "scratch keep 6ea29b54 notes.md --overwrite"),
    },
    N_("Other commands"): {
        "help": ("help trash restore",),
    },
}
"""By task. A command that is missing here is listed under the last."""

EXAMPLES = {"": ("ls --sort size", "rm 6ea29b54", "undo", "help rm")} | {
    command: examples for task in GUIDE.values() for command, examples in task.items()
}
