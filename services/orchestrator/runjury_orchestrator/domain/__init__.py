"""What a run is and how it is scored. No I/O."""
