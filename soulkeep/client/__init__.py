"""The side that runs beside the agent. Nothing here imports Django."""
