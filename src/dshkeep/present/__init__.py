"""Words and JSON documents, shared by both entrances so that they show the same thing."""
