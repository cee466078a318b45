"""Words for offloading images, deleting their files and bringing them back."""

from dshkeep.present.language import N_
from dshkeep.present.problems.in_page import TERMINAL_ONLY, InPage

WORDS: dict[str, tuple[str, str | None]] = {
    "offload-what": (N_("Choose the images in one way: by number, --oldest, --keep-newest or --all."), None),
    "shared-needs-stored": (N_("--even-if-shared goes with --delete-stored."), None),
    "unknown-image": (N_("{session} has no image {number}; it has {count}."), N_("See `dshkeep image ls`.")),
    "no-picture": (N_("That image is not on disk, or cannot be shown."), None),
    "not-in-context": (N_("Already out of the context: image {numbers}."), None),
    "images-afterwards": (
        N_("Images in each request afterwards: {count}, {size}. That saves about {saved} tokens."),
        None,
    ),
    "tokens-afterwards": (N_("Estimate: the request goes from {before} tokens to {tokens}."), None),
    "cache-cost": (N_("Estimate: the next request misses the prompt cache for {tokens} tokens, once."), None),
    "offload-failed": (N_("DSH did not offload the images: {cause}"), N_("Try again when the turn has ended.")),
    "offload-not-written": (N_("DSH has not written the offload to the log of {session}."), None),
    "object-missing": (N_("Image {numbers} has no stored copy to delete."), None),
    "object-shared": (
        N_("The stored copy of image {numbers} stays. It is also used by: {users}."),
        N_("It can go if it is offloaded there too (--even-if-shared)."),
    ),
    "object-forced": (N_("Image {numbers} is also taken from: {users}."), None),
    "citations-unknown": (
        N_("No stored copy can go, because these cannot be read and may use any image: {users}."),
        None,
    ),
    "image-queued": (N_("A prompt that waits in {session} has the image."), None),
    "cannot-offload-there": (
        N_("A shared image cannot be offloaded everywhere. {cause}"),
        N_("Try again later, or leave the shared images."),
    ),
    "fork-wants-image": (
        N_("A later fork from before this offload would want the deleted images, and its turns would fail."),
        N_("Offloading them in that fork cures it. With the plugin, that happens by itself."),
    ),
    "no-source": (N_("No tool read image {numbers} from a file, so there is no source file to delete."), None),
    "source-of-kept-image": (N_("{path} stays, because image {numbers} was read from it too and is kept."), None),
    "source-shared": (N_("{path} stays. It was also read in: {users}."), None),
    "readers-unknown": (
        N_("No source file can go, because these cannot be read and may have used any file: {users}."),
        None,
    ),
    "source-gone": (N_("{path} is no longer there."), None),
    "source-protected": (N_("{path} belongs to the system, to DSH or to an installed package."), None),
    "source-not-image": (N_("{path} is not a regular image file."), None),
    "source-changed": (N_("{path} has changed since it was read."), None),
    "source-read-only": (N_("{path} is in a folder that you cannot change."), None),
    "source-unreachable": (N_("{path} cannot be checked: {cause}"), None),
    "object-purged": (
        N_("Stored images that {session} would send again are purged, missing or altered: {count}."),
        N_("Its turns would fail, so the offload stays. Attach the same images in any session to store them again."),
    ),
    "images-lost": (
        N_("Stored images that {session} uses are gone: {count}. Turns fail while one of them is in context."),
        N_("Offload them: see `dshkeep image ls`."),
    ),
    "restore-which-images": (N_("Choose the images in one way: by number or with --all."), None),
    "already-in-context": (N_("Already in the context: image {numbers}."), None),
    "image-summarised": (N_("Image {numbers} cannot be put back, because a summary has replaced its message."), None),
    "image-copy-lost": (
        N_("Image {numbers} cannot be put back, because its stored copy is purged, missing or altered."),
        N_("Attach the same image in any session to store it again."),
    ),
    "images-stay-out": (N_("Images that stay out of the context, as their messages have left it: {count}."), None),
}

PAGE: dict[str, InPage] = {
    "offload-what": InPage(message=N_("No image is selected.")),
    "restore-which-images": InPage(message=N_("No image is selected.")),
    "shared-needs-stored": TERMINAL_ONLY,
    "unknown-image": InPage(N_("That has changed since it was shown. Look at the list again.")),
    "object-shared": InPage(N_("It can go if it is offloaded there too.")),
    "images-lost": InPage(N_("Offload them from the session's Images tab.")),
}
