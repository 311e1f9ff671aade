"""What a person's own words mean. It knows no language, no command and no database.

All that it knows of a language is in that language's folder: `words.toml` has the fixed phrases,
and `examples.txt` the sentences that the recogniser learns from.
"""
