"""Finding a provider's servers, and signing in there."""
