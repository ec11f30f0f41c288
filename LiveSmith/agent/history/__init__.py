"""Saved conversations: reopening one, the Set that it belongs to, and export."""
