"""`scratch status`, `enable`, `disable`, `keep` and `gc`."""
