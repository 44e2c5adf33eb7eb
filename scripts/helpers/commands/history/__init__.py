"""labels_from_git.py: which files of an old snapshot a later fix touched."""
