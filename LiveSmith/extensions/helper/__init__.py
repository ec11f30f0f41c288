"""The one process outside Live, as the script sees it."""
