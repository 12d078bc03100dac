"""The commands, grouped by task. Each module's `commands` is a source of the main group."""
