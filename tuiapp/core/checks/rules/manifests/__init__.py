"""Rules about manifests and marketplaces."""
