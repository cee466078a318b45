"""`gc`, and what is collected unasked."""
