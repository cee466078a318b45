"""The last look after a purge or an erase, by other means than those that made its plan."""
