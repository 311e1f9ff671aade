"""Finding a game: challenges, invitations and seeks."""
