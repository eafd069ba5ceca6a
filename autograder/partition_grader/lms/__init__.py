"""The files of Canvas and Moodle: downloads, names, sheets and dates. Formats only."""
