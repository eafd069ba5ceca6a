"""From the authored lessons and specs to what students get, and the proof that it holds."""
