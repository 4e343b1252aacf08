"""What a folder holds, its map, and the look-ups that seats make in it."""
