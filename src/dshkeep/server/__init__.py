"""The engine as the plugin calls it: JSON-RPC on the standard streams, one message a line."""
