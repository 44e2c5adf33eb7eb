"""Files and folders as values: walking, copying, patches and git revisions."""
