"""The rules, in a folder for each subject."""
