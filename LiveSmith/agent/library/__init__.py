"""A conversation's artifacts, and the refs by which they and attachments are named."""
