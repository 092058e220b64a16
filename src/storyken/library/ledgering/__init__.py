"""The work behind `story.ledger`."""
