"""What the operator's tools do to the club."""
