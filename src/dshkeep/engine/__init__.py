"""Plans, and how they are applied, recovered and taken back."""
