"""HTML pages, made from plain data. They load nothing from the network."""
