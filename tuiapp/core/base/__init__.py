"""What every layer uses: errors, limits, text, token estimates and settings."""
