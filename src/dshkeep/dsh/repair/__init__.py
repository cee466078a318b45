"""Finding what is wrong with a log, and making one that DSH loads."""
