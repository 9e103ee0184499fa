"""The parts of the CPU tab."""
