"""Unprompted work: the heartbeat, and the questions that an agent hands to a background job."""
