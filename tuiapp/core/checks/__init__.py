"""What will break: small rules, grouped by subject."""
