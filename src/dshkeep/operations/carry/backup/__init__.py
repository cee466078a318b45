"""`backup`: a second home that follows this one, and loses nothing."""
