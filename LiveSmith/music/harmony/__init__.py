"""Keys, chords and the parts made from them."""
