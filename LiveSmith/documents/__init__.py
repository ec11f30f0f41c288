"""What kind a file is, and the text in it. Pure, so that Live and the helper read a file alike."""
