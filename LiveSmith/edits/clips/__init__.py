"""How clips are shaped, placed and drawn, in slots and in the Arrangement, and the locators between them."""
