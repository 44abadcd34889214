"""The seconds round each call: kept as they were filmed, with what the referee saw in each frame."""
