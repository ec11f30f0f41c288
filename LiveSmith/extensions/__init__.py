"""Services outside Live that the user has connected."""
