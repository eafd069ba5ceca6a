"""One page that tells an instructor how the class did, and what to teach again."""
