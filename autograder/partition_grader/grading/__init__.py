"""A marking scheme and a submission give a result. Nothing here knows of a course."""
