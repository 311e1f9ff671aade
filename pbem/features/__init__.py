"""What the club can do. Each feature holds its commands and the changes that they make."""
