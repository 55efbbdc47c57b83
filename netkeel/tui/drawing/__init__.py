"""Maps and plots as characters on a grid. Nothing here knows Textual or the store."""
