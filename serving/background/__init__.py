"""What a soul does without being asked: the heartbeat, and the questions that it hands to the background."""
