"""One module per verb. Each turns a request into a Plan or a report."""
