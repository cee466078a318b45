"""Finding text in a log without parsing the rows that cannot hold it."""
