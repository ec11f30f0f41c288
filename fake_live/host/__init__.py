"""The application around the object model: Live's interpreter, its clock, and its Control Surface slots."""
