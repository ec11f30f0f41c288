"""Musical logic with no Live and no network."""
