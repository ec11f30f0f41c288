"""Paid work at audio services, from the order to the artifacts. No order is ever sent twice."""
