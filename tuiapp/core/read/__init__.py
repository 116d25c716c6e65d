"""From the disk to documents: discovery, manifests, frontmatter and the Markdown outline."""
