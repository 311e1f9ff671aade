"""From the bytes of a mail to a `Letter`. The way in is `read.read_letter`."""
