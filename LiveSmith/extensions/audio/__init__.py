"""The audio services: what can be ordered, the wire, and a thin adapter for each. agent/jobs runs them."""
