"""Which features need which members of DSH. The plugin looks for each, from the tables in its two `dsh.ts` files."""

from __future__ import annotations

from collections.abc import Mapping


def _of(owner: str, members: str) -> list[str]:
    return [f"{owner}.{member}" for member in members.split()]


_SEEING_WORK = [
    *_of("ctx", "waterfall reflect.store"),
    *_of("agent", "inbox.nextStep inbox.nextTurn session.header"),
    *("agents.list", "goals.get", "terminals.list", "tools.get"),
]
_STORES = [
    *_of("agents", "get list"),
    *_of("ctx", "emit waterfall"),
    *_of("agent", "inbox.nextStep inbox.nextTurn"),
    *_of("cache", "delete put"),
    *_of("schedule", "serialize|edit|delete runtime.requestDrive"),
    *_of("sessionPersistence", "list stat"),
    *_of("tasks", "delete entries get put"),
    *_of("workspaceRegistry", "enqueueOperation indexHeaders list requireState setState"),
    *("sessionController.listState.summarizeCold|list", "storageDomain.get", "workspace.mutate"),
]
_HOLDING_QUEUE = _of("agent", "cancel send")
_UNLOADING = [
    *_STORES,
    *_SEEING_WORK,
    *_HOLDING_QUEUE,
    *_of("ctx", "fiber._disposables registry.values"),
    "subagents.drainDescendants",
]
_MODE = _of("sandboxPolicy", "defaultMode overrideOf")
_SHUTDOWN = [
    *_SEEING_WORK,
    *_HOLDING_QUEUE,
    *_of("agent", "session.snapshotEvents whenIdle"),
    "goals.disarm",
    "sessions.flush",
]

HOST = {
    # Without this one, DSH counts as running without the plugin.
    "stores": _STORES,
    "delete-open": [*_UNLOADING, "ctx.parallel", "workspaceRegistry.archiveSession"],
    "delete-subagents": [
        *_STORES,
        *_SEEING_WORK,
        *_HOLDING_QUEUE,
        *_MODE,
        *_of("subagents", "drainChildren|manager.dispose manager.resident"),
        "agentTeams.listMembers|createTask",
    ],
    "edit-open": [*_UNLOADING, "sessionController.resolveAgent"],
    "offload": [*_STORES, *_of("agent", "runMaintenance session.append"), "sessions.flush"],
    "fork-images": [
        *_of("agent.session", "append deriveEventMessage eventAt header surface.nodes"),
        "attachments.imageHostPath",
    ],
    "draft-files": ["fileUploads.stagedFiles"],
    # Without this one, freed attachments wait a day.
    "free-attachments": [
        *_of("attachments", "saveFile saveFileStream saveImage saveImages"),
        *("agents.currentInitiator", "agents.list", "fileUploads.stagedFiles", "sessions.flush"),
    ],
    "move": [*_STORES, *_of("workspaceRegistry", "create createCanonical delete insertBefore")],
    "titles": ["sessionProjectionCache.coldSnapshot", "sessionQuery.observeSession"],
    "hide-turns": ["sessionProjections.register"],
    "restart": [
        *_SHUTDOWN,
        *_of("agent", "followup inject"),
        *_of("profileContext", "home name"),
        *("appReady.onReady", "goals.resume", "launchEnvironment.get", "loader.entries"),
        *("sessionController.resolveAgent", "subagents.manager.resident"),
    ],
    "shutdown": _SHUTDOWN,
    "scratch": [
        *_MODE,
        *_of("agent", "session.append session.header session.snapshotEvents"),
        *_of("agents", "get list"),
        *_of("workspaceRegistry", "get requireState"),
        *(
            "jobs.list",
            "loader.import",
            "sandboxPolicy.resolve",
            "sessions.get",
            "systemPrompt.context",
            "workingDirectory.get",
        ),
    ],
    "scratch-names": [
        *_of("fileReferences", "config list"),
        *_of("fs", "readText resolve writeText"),
        *("tools.get", "workspaceFiles.locateFile"),
    ],
    "temp-files": ["agents.currentInitiator", "subprocess.spawn"],
    "commands": ["commands.register"],
    "tools": ["approval.effectivePolicy", "tools.register"],
    "page": ["connection.fetch.register"],
    "roots": ["loader.import", "sessionPersistence.root|rootPath", "storage.backend.json.root"],
}

THROUGH_THE_ENGINE = ("page", "commands", "tools")
"""These also need the engine that the plugin starts."""

PAGE = {
    "page": [
        *_of("ui", "Button Checkbox Input MenuItemButton Modal SegmentedControl StateDot Tag Toast Tooltip"),
        *_of("locale", "getSnapshot subscribe"),
        *_of("slots", "inject register"),
        *(f"ui.IconChevron{side}OutlineRegular" for side in ("Down", "Left", "Right")),
        *(f"ui.Icon{name}OutlineRegular" for name in ("Close", "Database", "Download", "Search", "Trash", "Warning")),
        "remote.$on",
    ],
    "settings": [*_of("form", "getSnapshot set subscribe"), "configForms.get", "ui.Switch"],
    "images": [
        *(f"ui.Icon{name}OutlineRegular" for name in ("ChevronLeft", "ChevronRight", "Fullscreen")),
        "sidebarRightTabs.register",
    ],
    "open-session": _of("uiWorkspace", "openSession"),
    "markdown": _of("ui", "MarkdownText writeClipboard"),
    "follow": [
        *_of("session", "baseSeq eventSource.replace getSnapshot handleRemoved loadThrough resync"),
        *_of("session.projections", "applyCached changed clear rows"),
        *_of("sessions", "binding list.getSnapshot list.subscribe manager.projectionStores refresh"),
        *_of("uiWorkspace", "clearMain openSession"),
    ],
}


def lacking(feature: str, found: Mapping[str, bool]) -> list[str]:
    """A member that the host does not mention has no owner there, such as a service that its profile leaves out."""
    return sorted({member for member in HOST[feature] if not found.get(member, True)})
