"""Quiz questions in the formats that Canvas and Moodle import."""
