"""`storyken chat`: a story played in the terminal."""
